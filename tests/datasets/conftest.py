import pytest
from PIL import Image


@pytest.fixture
def tree(tmp_path):
    """Writes texts and arrays under their names, among the litter of file managers."""

    def tree(files):
        for name, content in (files | {".DS_Store": "", "Thumbs.db": ""}).items():
            path = tmp_path / "data" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                path.write_bytes(content.encode())
            else:
                Image.fromarray(content).save(path)
        return tmp_path / "data"

    return tree
