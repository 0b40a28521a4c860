"""The code of docs/pytorch.md."""

import unittest

import archpolicy_torch
import torch
from support import DEVICE


class Manual(unittest.TestCase):
    def test_the_first_lines(self):
        logits = torch.randn(4, 50257, device=DEVICE)
        temperatures = torch.tensor([0, 0.5, 1, 2], device=DEVICE)

        values, indices = archpolicy_torch.topk(logits, 50)  # was torch.topk
        tokens = archpolicy_torch.sample(logits, temperature=temperatures, top_k=50, top_p=0.9)

        self.assertTrue(torch.equal(values, logits.topk(50).values))
        self.assertTrue((tokens[:, None] == indices).any(1).all())
        self.assertEqual(tokens[0], indices[0, 0])
