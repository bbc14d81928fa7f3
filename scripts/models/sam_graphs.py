#!/usr/bin/env python3
"""Write the four ONNX graphs that run SAM 2.1 Tiny from its published file, at any size. Needs onnx, torch and transformers."""
import argparse
import math
from pathlib import Path

import torch
from published_graph import Part, export
from torch import Tensor
from torch.nn import functional as F
from transformers import Sam2VideoModel
from transformers.models.sam2_video.modeling_sam2_video import get_1d_sine_pe, rotate_pairwise

OLDEST_POINTER = 15


def cell_numbers(grid: Tensor) -> tuple[Tensor, Tensor]:
    """The column and the row of each cell, counted from 1."""
    ones = torch.ones_like(grid[0, 0])
    return ones.cumsum(1), ones.cumsum(0)


def sine_positions(grid: Tensor, width: int) -> Tensor:
    column, row = cell_numbers(grid)
    periods = 10000 ** (torch.arange(width // 4) / (width // 4))
    angles = torch.stack([row / row.max(), column / column.max()], 2).reshape(-1, 2, 1) * 2 * math.pi / periods
    return torch.stack([angles.sin(), angles.cos()], 3).reshape(1, -1, width)


class Encoder(Part):
    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        backbone = self.model.vision_encoder.backbone
        x = backbone.patch_embed(picture)
        rows, columns = x.shape[1:3]
        positions = F.interpolate(backbone.pos_embed, (rows, columns), mode="bicubic") + backbone.pos_embed_window.repeat(1, 1, rows // 8, columns // 8)
        x, stages = x + positions.permute(0, 2, 3, 1), []
        for index, block in enumerate(backbone.blocks):
            x = block(x)
            if index in backbone.stage_ends:
                stages.append(x)
        _, features, eighth, quarter = self.model.vision_encoder.neck(stages)[0]
        return features, self.model.mask_decoder.conv_s1(eighth), self.model.mask_decoder.conv_s0(quarter)


class Attention(Part):
    """Each memory comes with its object pointer, and with an age: 0 for a prompted frame, and 1 for the latest of the others."""

    def forward(self, features: Tensor, memories: Tensor, pointers: Tensor, ages: Tensor) -> Tensor:
        model, attention = self.model, self.model.memory_attention
        places = torch.stack(cell_numbers(features), 2).reshape(-1, 2, 1) - 1
        angles = (places * attention.rotary_emb.inv_freq.clone()).reshape(-1, 128, 1).expand(-1, -1, 2).reshape(-1, 256)

        def turn(x: Tensor) -> Tensor:
            return x * angles.cos() + rotate_pairwise(x) * angles.sin()

        def attend(block: torch.nn.Module, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
            return torch.softmax(turn(block.q_proj(query)) * block.scaling @ key.transpose(1, 2), 2) @ value

        cells = memories.flatten(2).transpose(1, 2)
        placed_cells = cells + sine_positions(features, 64) + model.memory_temporal_positional_encoding[(ages + 6) % 7, 0]
        distances = torch.where(ages == 0, OLDEST_POINTER, ages).float() / OLDEST_POINTER
        pointers = pointers.reshape(-1, 4, 64)
        placed_pointers = pointers + model.temporal_positional_encoding_projection_layer(get_1d_sine_pe(distances, 256))[:, None]
        values = torch.cat([cells.reshape(1, -1, 64), pointers.reshape(1, -1, 64)], 1)
        x = features.flatten(2).transpose(1, 2) + 0.1 * sine_positions(features, 256)
        for layer in attention.layers:
            own, cross, normed = layer.self_attn, layer.cross_attn_image, layer.layer_norm1(x)
            x = x + own.o_proj(attend(own, normed, turn(own.k_proj(normed)), own.v_proj(normed)))
            keys = torch.cat([turn(cross.k_proj(placed_cells)).reshape(1, -1, 256), cross.k_proj(placed_pointers).reshape(1, -1, 256)], 1)
            # The weights add up to 1, so the values can be widened after they are mixed, which is a third less work.
            x = x + cross.o_proj(cross.v_proj(attend(cross, layer.layer_norm2(x), keys, values)))
            x = x + layer.linear2(F.relu(layer.linear1(layer.layer_norm3(x))))
        return attention.layer_norm(x).transpose(1, 2).reshape(features.shape)


class Decoder(Part):
    """Points are in fractions of the picture. The two switches say whether the features have met memories, and whether the hint counts."""

    def forward(self, features: Tensor, eighth: Tensor, quarter: Tensor, points: Tensor, labels: Tensor, hint: Tensor,
                switches: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        model, prompts, decoder = self.model, self.model.prompt_encoder, self.model.mask_decoder

        def embed(places: Tensor) -> Tensor:
            angles = 2 * math.pi * (2 * places - 1) @ model.shared_image_embedding.positional_embedding
            return torch.cat([angles.sin(), angles.cos()], 1)

        column, row = cell_numbers(features)
        centres = torch.stack([(column - 0.5) / column.max(), (row - 0.5) / row.max()], 2).reshape(-1, 2)
        sparse = torch.where(labels[:, None] < 0, prompts.not_a_point_embed.weight, embed(points) + prompts.point_embed(labels.clamp(min=0)))
        dense = switches[1] * prompts.mask_embed(hint) + (1 - switches[1]) * prompts.no_mask_embed.weight.reshape(1, -1, 1, 1)
        image = features + dense + (1 - switches[0]) * model.no_memory_embedding.reshape(1, -1, 1, 1)
        tokens = torch.cat([decoder.obj_score_token.weight, decoder.iou_token.weight, decoder.mask_tokens.weight, sparse])
        tokens, cells = decoder.transformer(tokens[None, None], image, embed(centres).T.reshape(image.shape), None)
        tokens, image = tokens[0, 0], cells.transpose(2, 3).reshape(image.shape)
        image = F.gelu(decoder.upscale_layer_norm(decoder.upscale_conv1(image) + eighth))
        image = F.gelu(decoder.upscale_conv2(image) + quarter)
        mixes = torch.cat([mlp(tokens[2 + i:3 + i]) for i, mlp in enumerate(decoder.output_hypernetworks_mlps)])
        masks = (mixes @ image.flatten(2)).reshape(1, 4, image.shape[2], image.shape[3])
        presence = decoder.pred_obj_score_head(tokens[:1])
        pointers = torch.where(presence > 0, model.object_pointer_proj(tokens[2:6]), model.no_object_pointer)
        return masks, decoder.iou_prediction_head(tokens[1:2]), pointers, presence


class Memory(Part):
    """The mask runs from 0 to 1, at the picture's size."""

    def forward(self, features: Tensor, mask: Tensor, absent: Tensor) -> Tensor:
        memory = self.model.memory_encoder(features, 20 * mask - 10)[0]
        return memory + absent * self.model.occlusion_spatial_embedding_parameter[..., None, None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a copy of facebook/sam2.1-hiera-tiny")
    parser.add_argument("folder", type=Path, help="where the graphs go")
    arguments = parser.parse_args()
    model = Sam2VideoModel.from_pretrained(arguments.model, attn_implementation="eager")
    picture, features, mask = torch.zeros(1, 3, 256, 320), torch.zeros(1, 256, 16, 20), torch.zeros(1, 1, 256, 320)
    prompt = {"features": features, "eighth": torch.zeros(1, 64, 32, 40), "quarter": torch.zeros(1, 32, 64, 80), "points": torch.zeros(3, 2),
              "labels": torch.zeros(3).long(), "hint": torch.zeros(1, 1, 64, 80), "switches": torch.zeros(2)}
    past = {"features": features, "memories": torch.zeros(2, 64, 16, 20), "pointers": torch.zeros(2, 256), "ages": torch.arange(2)}
    lists = {"points": [0], "labels": [0], "memories": [0, 2, 3], "pointers": [0], "ages": [0]}
    for name, part, inputs, outputs in (
        ("encoder", Encoder, {"picture": picture}, ["features", "eighth", "quarter"]),
        ("attention", Attention, past, ["reminded"]),
        ("decoder", Decoder, prompt, ["masks", "scores", "pointers", "presence"]),
        ("memory", Memory, {"features": features, "mask": mask, "absent": torch.zeros(1)}, ["memory"]),
    ):
        free = {key: lists.get(key, [2, 3]) for key, value in inputs.items() if key in lists or value.dim() == 4}
        export(part(model), inputs, free, outputs, arguments.model / "model.safetensors", arguments.folder / f"sam-{name}.onnx")


if __name__ == "__main__":
    main()
