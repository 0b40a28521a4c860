"""Times archpolicy_torch.sample beside each of FlashInfer's ways from logits to tokens, and checks the tokens."""

import argparse
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import archpolicy_torch
import torch
from flashinfer import cake_sampling, sampling, topk
from timing import capture, take_turns, write
from torch import Tensor

Draw = Callable[[int], Tensor]
FILTERS = {"top-p": (0, 0.9, 0.0), "min-p": (0, 1.0, 0.05), **{f"top-k {k}": (k, 0.9, 0.0) for k in (50, 256, 1024)}}
CALLS = 8  # A graph has so many, each with its own seed.


def make_logits(rows: int, length: int, kind: str) -> Tensor:
    """A flat row is a bell of width 2. In a peaked one, a token in 2,000 stands far above that."""
    logits = 2 * torch.randn(rows, length, device="cuda")
    if kind == "peaked":
        logits = torch.where(torch.rand_like(logits) < 5e-4, torch.empty_like(logits).exponential_(0.55) + 12, logits)
    return logits


def peers(logits: Tensor, k: int, p: float, min_p: float) -> dict[str, Draw]:
    """Each in its fastest settings, which give up determinism."""

    def settings(seed: int) -> dict[str, object]:
        return {"deterministic": False, "seed": seed, "offset": 0}

    def from_probs(probs: Tensor, seed: int) -> Tensor:
        if k:
            return sampling.top_k_top_p_sampling_from_probs(probs, k, p, filter_apply_order="joint", **settings(seed))
        if min_p:
            return sampling.min_p_sampling_from_probs(probs, min_p, **settings(seed))
        return sampling.top_p_sampling_from_probs(probs, p, **settings(seed))

    def after_top_k(seed: int) -> Tensor:
        values, indices = topk.top_k(logits, k)
        nth = sampling.top_p_sampling_from_probs(values.softmax(-1), p, **settings(seed))
        return indices.gather(1, nth.long()[:, None])[:, 0]

    def by_cake(probs: Tensor, seed: int) -> Tensor:
        return cake_sampling.top_k_top_p_sampling_from_probs(probs, k, p, philox_seed=seed, philox_offset=0)

    found: dict[str, Draw] = {
        "flashinfer": lambda seed: from_probs(sampling.softmax(logits), seed),
        "flashinfer_torch_softmax": lambda seed: from_probs(logits.softmax(-1), seed),
    }
    if k:
        found["flashinfer_cake"] = lambda seed: by_cake(sampling.softmax(logits), seed)
        found["flashinfer_cake_torch_softmax"] = lambda seed: by_cake(logits.softmax(-1), seed)
        found["flashinfer_top_k"] = after_top_k
    return found


def check(logits: Tensor, tokens: Tensor, k: int, p: float, min_p: float, slack: float) -> None:
    """Each token is in the exact support, with so much slack in its cuts."""
    for some, drawn in zip(logits.split(128), tokens.long().split(128), strict=True):
        own = some.gather(1, drawn[:, None])
        weights = (some.double() - some.amax(1, keepdim=True)).exp()
        if k:
            weights *= some >= some.topk(k).values[:, -1:]
        assert (weights.gather(1, drawn[:, None]) > min_p * (1 - slack)).all()
        assert ((weights * (some > own)).sum(1) < (p + slack) * weights.sum(1)).all()


def microseconds(draw: Draw) -> tuple[float, Tensor]:
    torch.cuda.empty_cache()  # Each graph had a pool of its own.
    draw(0)
    tokens: list[Tensor] = []
    graph = capture(lambda: tokens.extend(draw(seed + 1) for seed in range(CALLS)))
    return take_turns([graph.replay], 3)[0] / CALLS, tokens[-1].clone()


def compare(logits: Tensor, kind: str) -> Iterator[tuple[object, ...]]:
    seeds = torch.arange(CALLS + 1, device="cuda").unbind()
    floor = microseconds(lambda _: logits.sum())[0]
    for name, (k, p, min_p) in FILTERS.items():

        def ours(seed: int, k: int = k, p: float = p, min_p: float = min_p) -> Tensor:
            return archpolicy_torch.sample(logits, 1.0, k, p, min_p, seed=seeds[seed])

        ours_us, tokens = microseconds(ours)
        check(logits, tokens, k, p, min_p, 0)
        for peer, draw in peers(logits, k, p, min_p).items():
            peer_us, tokens = microseconds(draw)
            # The joint filter takes top-p's share of the whole row, which is a wider support at less cost.
            is_joint = k and "cake" not in peer and "top_k" not in peer
            check(logits, tokens, k, 1 if is_joint else p, min_p, 1e-3)
            yield name.split()[0], "f32", *logits.shape, k, kind, ours_us, peer, peer_us, floor


def run(real: Tensor) -> Iterator[tuple[object, ...]]:
    for rows, length, kind in itertools.product((1, 8, 64, 256, 1024), (32_000, 128_256, 262_144), ("peaked", "flat")):
        yield from compare(make_logits(rows, length, kind), kind)
    for rows in (1, 8):
        yield from compare(real[:rows].cuda(), "gpt2")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("logits", type=Path, help="8 rows or more, as benchmarks/topk/gpt2_logits.py writes them")
    args = parser.parse_args()
    real = torch.frombuffer(bytearray(args.logits.read_bytes()), dtype=torch.float32).view(-1, 50257)
    torch.manual_seed(0)
    with torch.cuda.stream(torch.cuda.Stream()):
        write(args.csv, run(real))


if __name__ == "__main__":
    main()
