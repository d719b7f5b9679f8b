"""The reward manager that verl's workers load. verl's own never tells the reward function of a cut-off reply."""

from __future__ import annotations

from typing import Any

from verl.experimental.reward_loop.reward_manager.naive import NaiveRewardManager  # type: ignore[import-not-found]


class CutOffRewardManager(NaiveRewardManager):  # type: ignore[misc]  # verl is not installed for type checks.
    """Gives 0 to a reply that reaches the limit: its last box need not be its conclusion."""

    async def run_single(self, data: Any) -> dict[str, Any]:
        result: dict[str, Any] = await super().run_single(data)
        reply = data[-1].batch
        length = int(reply["attention_mask"][-len(reply["responses"]) :].sum())
        if length < self.config.data.max_response_length:
            return result
        return {"reward_score": 0.0, "reward_extra_info": {"acc": 0.0}}
