"""Fetches the trainer rig's base model, since the tests run without a network. Takes the stand-in's folder."""

import json
import shutil
import sys
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import model_info, snapshot_download
from huggingface_hub.errors import HfHubHTTPError

USUAL = "HuggingFaceTB/SmolLM2-135M-Instruct"
STAND_IN = "distilbert/distilgpt2"
FILES = ["*.json", "*.txt", "*.jinja", "model.safetensors"]
CHAT_TEMPLATE = "{% for message in messages %}{{ message.content }}\n{% endfor %}"


def is_refused(name: str) -> bool:
    try:
        model_info(name, revision="main")
    except HfHubHTTPError as error:
        if error.response.status_code not in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
            raise
        return True
    return False


def main(stand_in_folder: Path) -> None:
    if not is_refused(USUAL):
        snapshot_download(USUAL, allow_patterns=FILES, ignore_patterns="*/*")
        shutil.rmtree(stand_in_folder, ignore_errors=True)
        return
    print(f"STAND-IN: {USUAL} was refused, so {STAND_IN} is trained.", file=sys.stderr)
    snapshot_download(STAND_IN, allow_patterns=FILES, ignore_patterns="*/*", local_dir=stand_in_folder)
    # The trainer refuses a model without one.
    (stand_in_folder / "tokenizer_config.json").write_text(json.dumps({"chat_template": CHAT_TEMPLATE}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
