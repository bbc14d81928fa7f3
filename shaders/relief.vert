// A grid of triangles, raised by the nearness and turned about its middle. The program supplies the version line.
const float EYE_DISTANCE = 2.0; // In widths of the picture.
const ivec2 CORNERS[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 0), ivec2(1, 1), ivec2(0, 1));

uniform sampler2D layer;
uniform ivec2 cells;
uniform vec4 picture; // Its left, top, width and height in the viewport.
uniform vec2 viewport;
uniform vec3 orbit; // Yaw, pitch and depth.

out vec2 place;
out float nearness;

void main()
{
    int cell = gl_VertexID / 6;
    place = vec2(ivec2(cell % cells.x, cell / cells.x) + CORNERS[gl_VertexID % 6]) / vec2(cells);
    ivec2 size = textureSize(layer, 0);
    nearness = texelFetch(layer, min(ivec2(place * vec2(size)), size - 1), 0).r;

    // Each point moves along its line of sight, so that the view from the front is the photo.
    float ahead = (nearness - 0.5) * orbit.z;
    vec3 point = vec3((place - 0.5) * picture.zw / picture.z * (1.0 - ahead / EYE_DISTANCE), ahead);
    point.xz = mat2(cos(orbit.x), -sin(orbit.x), sin(orbit.x), cos(orbit.x)) * point.xz;
    point.yz = mat2(cos(orbit.y), -sin(orbit.y), sin(orbit.y), cos(orbit.y)) * point.yz;

    float w = 1.0 - point.z / EYE_DISTANCE;
    vec2 middle = (picture.xy + picture.zw / 2.0) / viewport * 2.0 - 1.0;
    gl_Position = vec4((middle * w + 2.0 * point.xy * picture.z / viewport) * vec2(1.0, -1.0), -0.25 * point.z, w);
}
