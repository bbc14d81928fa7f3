#!/usr/bin/env python3
"""Print the values of the `transformers` DINOv2 that tests/networks/test-networks.c checks. Needs torch and transformers."""
import torch
from transformers import Dinov2Model

ROWS, COLUMNS = 6, 8
y, x = torch.meshgrid(torch.arange(ROWS * 14.0), torch.arange(COLUMNS * 14.0), indexing="ij")
picture = torch.stack([0.5 + 0.4 * torch.sin(0.11 * x + c) * torch.cos(0.002 * y * y + 2 * c) for c in range(3)])
mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[:, :, None, None]
model = Dinov2Model.from_pretrained("facebook/dinov2-small").eval()
with torch.no_grad():
    states = model(((picture - mean) / deviation)[None], output_hidden_states=True).hidden_states
    features = torch.cat([model.layernorm(states[layer])[0, 1:] for layer in (3, 6, 9, 12)], 1)
print(", ".join(f"{features[5 * i % (ROWS * COLUMNS), 97 * i]:.4f}f" for i in range(16)))
