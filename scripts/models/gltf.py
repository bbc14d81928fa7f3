"""Reading a rigged figure from a binary glTF file whose buffers meshoptimizer has compressed. Needs that library."""
import ctypes
import ctypes.util
import json
import struct
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

TYPES = {5120: np.int8, 5121: np.uint8, 5122: np.int16, 5123: np.uint16, 5125: np.uint32, 5126: np.float32}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
DECODERS = {"ATTRIBUTES": "VertexBuffer", "TRIANGLES": "IndexBuffer", "INDICES": "IndexSequence"}
FILTERS = {"OCTAHEDRAL": "Oct", "QUATERNION": "Quat", "EXPONENTIAL": "Exp"}


class Mesh(NamedTuple):
    vertices: np.ndarray  # A position in metres, a normal and a place in the texture, for each.
    triangles: np.ndarray
    texture: np.ndarray


class Figure:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.parts, self.buffer = json.loads(data[20:20 + length]), data[28 + length:]
        self.views = [self.decode(view) for view in self.parts["bufferViews"]]

    def decode(self, view: dict) -> bytes:
        packing = view.get("extensions", {}).get("EXT_meshopt_compression")
        stored = self.buffer[(packing or view).get("byteOffset", 0):][:(packing or view)["byteLength"]]
        if not packing:
            return stored
        library, out = ctypes.CDLL(ctypes.util.find_library("meshoptimizer")), ctypes.create_string_buffer(view["byteLength"])
        shape = ctypes.c_size_t(packing["count"]), ctypes.c_size_t(packing["byteStride"])
        if library[f"meshopt_decode{DECODERS[packing['mode']]}"](out, *shape, stored, ctypes.c_size_t(len(stored))):
            raise ValueError("a buffer is damaged")
        if packing.get("filter") in FILTERS:
            library[f"meshopt_decodeFilter{FILTERS[packing['filter']]}"](out, *shape)
        return out.raw

    def values(self, index: int) -> np.ndarray:
        accessor = self.parts["accessors"][index]
        kind, width, view = np.dtype(TYPES[accessor["componentType"]]), WIDTHS[accessor["type"]], accessor["bufferView"]
        stride = self.parts["bufferViews"][view].get("byteStride", width * kind.itemsize)
        values = np.ndarray((accessor["count"], width), kind, self.views[view], accessor.get("byteOffset", 0), (stride, kind.itemsize))
        return values / np.iinfo(kind).max if accessor.get("normalized") else values

    def texture(self, material: int) -> np.ndarray:
        surface = self.parts["materials"][material]["pbrMetallicRoughness"]
        if "baseColorTexture" not in surface:
            return np.full((4, 4, 3), 255 * np.array(surface.get("baseColorFactor", (1, 1, 1))[:3]) ** (1 / 2.2), np.uint8)
        texture = self.parts["textures"][surface["baseColorTexture"]["index"]]
        image = self.parts["images"][texture["extensions"]["EXT_texture_webp"]["source"]]
        return cv2.imdecode(np.frombuffer(self.views[image["bufferView"]], np.uint8), cv2.IMREAD_COLOR_RGB)

    def place_nodes(self, bends: dict[str, Rotation]) -> np.ndarray:
        """Each node's matrix in the world. A node whose name is in `bends` is turned about its own place."""
        nodes = self.parts["nodes"]
        matrices = np.zeros((len(nodes), 4, 4))
        waiting = [(index, np.eye(4)) for index in self.parts["scenes"][0]["nodes"]]
        while waiting:
            index, parent = waiting.pop()
            node, local = nodes[index], np.eye(4)
            local[:3, :3] = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix() * node.get("scale", 1)
            local[:3, 3] = node.get("translation", 0)
            matrices[index] = parent @ local
            matrices[index, :3, :3] = bends.get(node.get("name"), Rotation.identity()).as_matrix() @ matrices[index, :3, :3]
            waiting += [(child, matrices[index]) for child in node.get("children", ())]
        return matrices

    def pose(self, bends: dict[str, Rotation]) -> list[Mesh]:
        matrices, meshes = self.place_nodes(bends), []
        textures = [self.texture(index) for index in range(len(self.parts["materials"]))]
        for node in (node for node in self.parts["nodes"] if "mesh" in node):
            skin = self.parts["skins"][node["skin"]]
            joints = matrices[skin["joints"]] @ self.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
            for part in self.parts["meshes"][node["mesh"]]["primitives"]:
                own = {name: self.values(index) for name, index in part["attributes"].items()}
                moves = np.einsum("vj,vjab->vab", own["WEIGHTS_0"], joints[own["JOINTS_0"]])
                positions, normals = (np.einsum("vab,vb->va", moves[:, :3, :3], own[name]) for name in ("POSITION", "NORMAL"))
                vertices = np.hstack([positions + moves[:, :3, 3], normals, own.get("TEXCOORD_0", 0 * normals[:, :2])]).astype(np.float32)
                meshes.append(Mesh(vertices, self.values(part["indices"]).astype(np.uint32), textures[part["material"]]))
        return meshes
