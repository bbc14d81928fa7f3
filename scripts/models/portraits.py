"""Portraits of textured figures with exact depth. The teachers make faces flat, so the head learns their relief from these. Needs moderngl."""
import functools
from pathlib import Path

import cv2
import moderngl
import numpy as np
from augmenting import Random
from gltf import Figure, Mesh
from scipy.spatial.transform import Rotation

WIDTH, HEIGHT = 800, 448
VERTEX_SHADER = """#version 330
uniform mat3 turn;
uniform vec3 target;
uniform float range;
uniform vec2 zoom;
in vec3 position, normal;
in vec2 place;
out vec3 seen, facing;
out vec2 spot;
void main() {
    seen = turn * (position - target) - vec3(0, 0, range);
    facing = turn * normal;
    spot = place;
    gl_Position = vec4(zoom * seen.xy, -seen.z - 0.1, -seen.z);
}"""
FRAGMENT_SHADER = """#version 330
uniform sampler2D colours;
uniform vec3 light;
uniform float ambient;
in vec3 seen, facing;
in vec2 spot;
out vec4 colour_and_nearness;
void main() {
    vec3 n = normalize(facing);
    float diffuse = ambient * (0.75 + 0.25 * n.y) + (1.3 - ambient) * smoothstep(-0.2, 1.1, dot(n, light));
    float gloss = 0.05 * pow(max(dot(n, normalize(light - normalize(seen))), 0.0), 24.0);
    colour_and_nearness = vec4(pow(pow(texture(colours, spot).rgb, vec3(2.2)) * diffuse + gloss, vec3(1.0 / 2.2)), -1.0 / seen.z);
}"""


@functools.cache
def open_canvas() -> tuple[moderngl.Context, moderngl.Program, moderngl.Framebuffer]:
    context = moderngl.create_standalone_context(backend="egl")
    context.enable(moderngl.DEPTH_TEST)
    canvas = context.simple_framebuffer((2 * WIDTH, 2 * HEIGHT), dtype="f4")
    canvas.use()
    return context, context.program(VERTEX_SHADER, FRAGMENT_SHADER), canvas


def draw(meshes: list[Mesh], settings: dict[str, object]) -> np.ndarray:
    context, program, canvas = open_canvas()
    canvas.clear()
    for name, value in settings.items():
        program[name].value = value
    for mesh in meshes:
        texture = context.texture(mesh.texture.shape[1::-1], 3, mesh.texture.tobytes())
        texture.use()
        vertices, triangles = context.buffer(mesh.vertices), context.buffer(mesh.triangles)
        array = context.vertex_array(program, [(vertices, "3f 3f 2f", "position", "normal", "place")], triangles)
        array.render()
        for thing in (array, vertices, triangles, texture):
            thing.release()
    return np.frombuffer(canvas.read(components=4, dtype="f4"), np.float32).reshape(2 * HEIGHT, 2 * WIDTH, 4)


def any_pose(rng: Random) -> dict[str, Rotation]:
    arms = {name: Rotation.from_euler("zx", (side * rng.uniform(45, 75), rng.uniform(-30, 10)), degrees=True)
            for name, side in (("LeftArm", -1), ("RightArm", 1))}
    elbows = {name: Rotation.from_euler("x", -rng.uniform(0, 11) ** 2, degrees=True) for name in ("LeftForeArm", "RightForeArm")}
    return arms | elbows | {"Head": Rotation.from_euler("xyz", rng.normal(0, (8, 15, 6)), degrees=True)}


def take_portrait(figure: Figure, rng: Random) -> dict[str, np.ndarray]:
    """Its picture, its nearness in 1/metres, and its opacity. The picture is multiplied by that."""
    meshes = figure.pose(any_pose(rng))
    top = max(mesh.vertices[:, 1].max() for mesh in meshes)
    view = np.exp(rng.uniform(np.log(0.28), np.log(0.9)))  # In metres, from top to bottom.
    distance = max(view * rng.uniform(1.2, 2.6), 0.45)
    zoom = 2 * distance / view
    light = rng.normal((0, 0.5, 0.9), (0.7, 0.35, 0.25))
    turn = Rotation.from_euler("yx", (rng.normal(0, 28), rng.normal(2, 7)), degrees=True).as_matrix()
    target = (view * rng.uniform(-0.15, 0.15), top - view * rng.uniform(0.4, 0.56), 0.02)
    pixels = draw(meshes, {"turn": tuple(turn.T.ravel()), "target": target, "range": distance, "zoom": (zoom * HEIGHT / WIDTH, -zoom),
                           "light": tuple(light / np.linalg.norm(light)), "ambient": rng.uniform(0.2, 0.9)})
    picture, nearness, opacity = (cv2.resize(values, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
                                  for values in (pixels[..., :3].clip(0, 1), pixels[..., 3], np.float32(pixels[..., 3] > 0)))
    return {"picture": (255 * picture).astype(np.uint8), "nearness": nearness / np.maximum(opacity, 1e-3), "opacity": (255 * opacity).astype(np.uint8)}


def take_portraits(path: Path, count: int, rng: Random) -> list[dict[str, np.ndarray]]:
    figure = Figure(path)
    return [take_portrait(figure, rng) for _ in range(count)]
