// Calls to the studio's HTTP API.

let waiting = 0;

async function call(path, init) {
  document.body.classList.toggle("busy", ++waiting > 0);
  try {
    const response = await fetch(`api/${path}`, init).catch(() => {
      throw new Error("The studio does not answer. Is it still running?");
    });
    if (response.ok) return response;
    const body = await response.json().catch(() => ({ error: response.statusText }));
    throw Object.assign(new Error(body.error), { status: response.status });
  } finally {
    document.body.classList.toggle("busy", --waiting > 0);
  }
}

export const model = await (await call("model")).json();

export async function example() {
  return new File([await (await call("example")).blob()], "astronaut.jpg");
}

/** An uploaded picture. If the server has dropped it, it is sent again. */
export class Photo {
  static async upload(file) {
    const photo = Object.assign(new Photo(), { file });
    try {
      if (file.size > model.most_upload) {
        throw new Error(`too large; the limit is ${model.most_upload / 1e6} MB`);
      }
      await photo.#send();
    } catch (error) {
      throw new Error(`${file.name}: ${error.message}`);
    }
    photo.image = await createImageBitmap(await (await photo.#ask("")).blob());
    return photo;
  }

  async #send() {
    Object.assign(this, await (await call("photos", { method: "POST", body: this.file })).json());
  }

  async #ask(path, options) {
    const attempt = () =>
      call(`photos/${this.id}${path}`, options && {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ ...options, like: options.like?.id }),
      });
    try {
      return await attempt();
    } catch (error) {
      if (error.status !== 404) throw error;
      await Promise.all([this.#send(), options?.like?.#send()]);
      return attempt();
    }
  }

  async preview(options, route = "/preview") {
    const format = options.background === "transparent" || options.frame === "circle" ? "png" : "jpg";
    const drawn = await (await this.#ask(route, { format, ...options })).json();
    return { ...drawn, image: await decoded(drawn.image) };
  }

  async draw(options) {
    return (await this.#ask("/draw", options)).blob();
  }

  async parts() {
    if (!this.outlines) {
      const url = URL.createObjectURL(await (await this.#ask("/parts?kind=svg")).blob());
      this.outlines = await decoded(url).finally(() => URL.revokeObjectURL(url));
    }
    return this.outlines;
  }

  forget() {
    fetch(`api/photos/${this.id}`, { method: "DELETE", keepalive: true }).catch(() => {});
  }
}

async function decoded(src) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}
