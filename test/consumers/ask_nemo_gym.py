"""Has NeMo Gym's own mcqa verifier grade every letter for every row. Starts no server.

Usage: ask_nemo_gym.py FILE...
"""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

from nemo_gym.config_types import AgentServerRef
from nemo_gym.server_utils import ServerClient
from resources_servers.mcqa.app import MCQAResourcesServer, MCQAResourcesServerConfig, MCQAVerifyRequest

REPLIES = {letter: f"The gap needs this one. \\boxed{{{letter}}}" for letter in "ABCDEFGHIJ"} | {
    "no box": "It is A, B, C, D, E, F, G, H or I.",
    "several": "\\boxed{ABCDEFGHI}",
}


def response(text: str) -> dict[str, Any]:
    content = [{"type": "output_text", "text": text, "annotations": []}]
    message = {"id": "message", "type": "message", "role": "assistant", "status": "completed", "content": content}
    rest = {"parallel_tool_calls": False, "tool_choice": "none", "tools": []}
    return {"id": "response", "object": "response", "created_at": 0, "model": "none", "output": [message], **rest}


async def rewards(row: dict[str, Any]) -> dict[str, float]:
    """Those that are not 0."""
    AgentServerRef.model_validate(row["agent_ref"])
    config = MCQAResourcesServerConfig(host="127.0.0.1", port=0, entrypoint="", name="mcqa")
    server = MCQAResourcesServer(config=config, server_client=MagicMock(spec=ServerClient))
    requests = {name: MCQAVerifyRequest(**row, response=response(text)) for name, text in REPLIES.items()}
    graded = {name: (await server.verify(request)).reward for name, request in requests.items()}
    return {name: reward for name, reward in graded.items() if reward != 0}


lines = [line for name in sys.argv[1:] for line in Path(name).read_bytes().splitlines()]
print(json.dumps([asyncio.run(rewards(json.loads(line))) for line in lines]))
