"""Writes GPT-2's next-token logits for a text, as rows of 50,257 f32, for bench_topk and the sampling example."""

import argparse
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a UTF-8 text, of which the first 1,024 tokens are read")
    parser.add_argument("out", type=Path)
    parser.add_argument("--rows", type=int, default=64, help="positions, spread evenly over the text")
    parser.add_argument("--model", default="openai-community/gpt2", help="a name on the hub, or a folder")
    args = parser.parse_args()

    text = " ".join(args.text.read_text(encoding="utf-8-sig").split())
    tokens = AutoTokenizer.from_pretrained(args.model)(text, return_tensors="pt", truncation=True).input_ids
    count = tokens.shape[1]
    if not 1 <= args.rows <= count:
        parser.error(f"--rows must be from 1 to the text's {count} tokens")
    with torch.no_grad():
        logits = AutoModelForCausalLM.from_pretrained(args.model)(tokens).logits[0]
    logits[torch.linspace(count - 1, 0, args.rows).long()].float().numpy().tofile(args.out)


if __name__ == "__main__":
    main()
