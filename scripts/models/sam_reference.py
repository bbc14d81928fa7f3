#!/usr/bin/env python3
"""Print the values of the `transformers` SAM 2.1 that tests/networks/test-sam.c checks. Needs torch and transformers.

It runs that library's own video tracker on two frames, with a box on the first, and listens to its four parts.
"""
import argparse

import torch
from torch import Tensor
from transformers import Sam2VideoInferenceSession, Sam2VideoModel

SIDE, SAMPLES = 1024, 12


def frame(centre: float) -> Tensor:
    y, x = torch.meshgrid(torch.arange(float(SIDE)), torch.arange(float(SIDE)), indexing="ij")
    inside = torch.hypot(x - centre, y - 600) < 200
    picture = torch.stack([torch.where(inside, 0.8 - 0.3 * c, 0.2 + 0.2 * c) + 0.1 * torch.sin(0.02 * x + c) * torch.cos(0.03 * y) for c in range(3)])
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[:, :, None, None]
    return (picture - mean) / deviation


def show(name: str, values: Tensor) -> None:
    flat = values.flatten()
    print(f"static const float {name}[] = {{" + ", ".join(f"{flat[(2 * i + 1) * 104729 % len(flat)]:.4f}f" for i in range(SAMPLES)) + "};")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="facebook/sam2.1-hiera-tiny, or a copy of it")
    model = Sam2VideoModel.from_pretrained(parser.parse_args().model).eval()
    model.memory_encoder.register_forward_hook(lambda module, inputs, output: show("memory", output[0]))
    model.memory_attention.register_forward_hook(lambda module, inputs, output: show("reminded", output.reshape(-1, 256).T))
    session = Sam2VideoInferenceSession(torch.stack([frame(400), frame(460)]), SIDE, SIDE, dtype=torch.float32)
    box = {"point_coords": torch.tensor([[[[199.5, 399.5], [599.5, 799.5]]]]), "point_labels": torch.tensor([[[2, 3]]], dtype=torch.int32)}
    session.add_point_inputs(session.obj_id_to_idx(1), 0, box)
    session.obj_with_new_inputs = [1]
    with torch.no_grad():
        show("features", model.vision_encoder(frame(400)[None]).fpn_hidden_states[-1])
        show("prompted", model(session, frame_idx=0).pred_masks)
        show("followed", model(session, frame_idx=1).pred_masks)


if __name__ == "__main__":
    main()
