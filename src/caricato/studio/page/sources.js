// The ways a photo comes in: picked, dropped, pasted or taken.

import { $, tell } from "./dom.js";
import { example } from "./server.js";

export function pickWith(button, input, take) {
  button.onclick = () => input.click();
  input.onchange = () => {
    if (input.files[0]) take(input.files[0]);
    input.value = "";
  };
}

export function listenForPhotos(take) {
  pickWith($("open"), $("file"), take);
  pickWith($("choose"), $("file"), take);
  $("example").onclick = () => example().then(take, tell);

  const dropping = (on) => (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", on);
  };
  addEventListener("dragover", dropping(true));
  addEventListener("dragleave", dropping(false));
  addEventListener("drop", dropping(false));
  addEventListener("drop", ({ dataTransfer }) => dataTransfer.files[0] && take(dataTransfer.files[0]));
  addEventListener("paste", ({ clipboardData }) => clipboardData.files[0] && take(clipboardData.files[0]));

  const video = $("booth").querySelector("video");
  $("camera").onclick = async () => {
    try {
      video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { width: { ideal: 1920 } } });
      $("snap").disabled = true;
      $("booth").showModal();
    } catch {
      tell(new Error("The camera cannot be used. Check that there is one, and that this page may use it."));
    }
  };
  video.onplaying = () => Object.assign($("snap"), { disabled: false }).focus();
  $("leave").onclick = () => $("booth").close();
  $("booth").onclose = () => video.srcObject.getTracks().forEach((track) => track.stop());
  $("snap").onclick = async () => {
    const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
    canvas.getContext("2d").drawImage(video, 0, 0);
    $("booth").close();
    take(new File([await canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 })], "camera.jpg"));
  };
}
