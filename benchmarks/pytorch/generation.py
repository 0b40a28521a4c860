"""Times a step of generation on a model of GPT-2's shape with random weights, with torch's sampling and with ours."""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

import archpolicy_torch
import torch
from timing import capture, take_turns, write
from torch import Tensor, nn
from torch.nn import functional

VOCABULARY, WIDTH, HEADS, LAYERS = 50257, 768, 12, 12
CONTEXT = 256  # Each step attends to a full window of so many tokens.
TEMPERATURE, TOP_P = 0.8, 0.9


class Decoder:
    def __init__(self, rows: int) -> None:
        def linear(inputs: int, outputs: int) -> nn.Module:
            return nn.Linear(inputs, outputs, device="cuda", dtype=torch.bfloat16)

        sizes = (WIDTH, 3 * WIDTH), (WIDTH, WIDTH), (WIDTH, 4 * WIDTH), (4 * WIDTH, WIDTH)
        self.layers = [[linear(*size) for size in sizes] for _ in range(LAYERS)]
        self.embedding = 0.1 * torch.randn(VOCABULARY, WIDTH, device="cuda", dtype=torch.bfloat16)
        self.cache = torch.randn(LAYERS, 2, rows, HEADS, CONTEXT, WIDTH // HEADS, device="cuda", dtype=torch.bfloat16)
        self.tokens = torch.zeros(rows, device="cuda", dtype=torch.int64)
        self.position = torch.zeros(1, device="cuda", dtype=torch.int64)

    def logits(self) -> Tensor:
        state = self.embedding[self.tokens]
        for (project, merge, widen, narrow), cache in zip(self.layers, self.cache, strict=True):
            heads = project(functional.layer_norm(state, (WIDTH,))).view(len(state), 3, HEADS, 1, -1).transpose(0, 1)
            cache.index_copy_(3, self.position, heads[1:])
            state = state + merge(functional.scaled_dot_product_attention(heads[0], *cache).flatten(1))
            state = state + narrow(functional.gelu(widen(functional.layer_norm(state, (WIDTH,)))))
        self.position.add_(1).remainder_(CONTEXT)
        return functional.linear(functional.layer_norm(state, (WIDTH,)), self.embedding)


def by_torch(logits: Tensor, k: int) -> Tensor:
    """Its fastest form: only the candidates are sorted, and an exponential race stands for `multinomial`."""
    values, tokens = logits.topk(k) if k else logits.sort(descending=True)
    probs = (values.float() / TEMPERATURE).softmax(-1)
    probs = probs.masked_fill(probs.cumsum(-1) - probs >= TOP_P, 0)
    return tokens.gather(-1, (probs / torch.empty_like(probs).exponential_()).argmax(-1, keepdim=True))[:, 0]


def by_archpolicy(logits: Tensor, k: int) -> Tensor:
    return archpolicy_torch.sample(logits, TEMPERATURE, k, TOP_P)


def by_argmax(logits: Tensor, _: int) -> Tensor:
    return logits.argmax(-1)


def run() -> Iterator[tuple[object, ...]]:
    for rows in (1, 16, 128):
        model = Decoder(rows)

        def step(draw: Callable[[Tensor, int], Tensor], k: int, model: Decoder = model) -> Callable[[], object]:
            return lambda: model.tokens.copy_(draw(model.logits(), k))

        for k in (0, 50):
            steps = [step(draw, k) for draw in (by_archpolicy, by_torch, by_argmax)]
            for mode in ("eager", "graph"):
                ours, theirs, floor = take_turns(
                    steps if mode == "eager" else [capture(each).replay for each in steps], 15
                )
                yield "generate", "bf16", rows, VOCABULARY, k, mode, ours, "torch", theirs, floor
            steps[0]()
            assert 0 <= model.tokens.min() and model.tokens.max() < VOCABULARY


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    torch.manual_seed(0)
    with torch.no_grad(), torch.cuda.stream(torch.cuda.Stream()):
        write(parser.parse_args().csv, run())


if __name__ == "__main__":
    main()
