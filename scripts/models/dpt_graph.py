#!/usr/bin/env python3
"""Write the ONNX graph that runs DPT-Large from its published file, at any multiple of 32 pixels. Needs onnx, torch and transformers."""
import argparse
from pathlib import Path

import torch
from published_graph import Part, export
from torch import Tensor
from torch.nn import functional as F
from transformers import DPTForDepthEstimation

TABLE_SIDE = 24


class Depth(Part):
    def forward(self, picture: Tensor) -> Tensor:
        model, embeddings = self.model, self.model.dpt.embeddings
        patches, positions = embeddings.patch_embeddings.projection(picture), embeddings.position_embeddings
        rows, columns = patches.shape[2:]
        table = positions[:, 1:].transpose(1, 2).reshape(1, -1, TABLE_SIDE, TABLE_SIDE)
        patches = patches + F.interpolate(table, (rows, columns), mode="bilinear")
        x = torch.cat([embeddings.cls_token + positions[:, :1], patches.flatten(2).transpose(1, 2)], 1)
        kept = []
        for index, layer in enumerate(model.dpt.encoder.layer):
            x = layer(x)
            if index in model.config.backbone_out_indices:
                kept.append(x)
        return model.head(model.neck(kept, rows, columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a copy of Intel/dpt-large")
    parser.add_argument("graph", type=Path, help="the ONNX file to write")
    arguments = parser.parse_args()
    model = DPTForDepthEstimation.from_pretrained(arguments.model, attn_implementation="eager")
    export(Depth(model), {"picture": torch.zeros(1, 3, 64, 96)}, {"picture": [2, 3]}, ["depth"], arguments.model / "model.safetensors", arguments.graph)


if __name__ == "__main__":
    main()
