// Both eyes from a picture and its nearness, packed: the twin of rv_stereo_pack() without a plate. Where that
// moves each pixel to its place, this looks from each place along the ray, from near to far.
const int ANAGLYPH = 0, BESIDE = 1, ABOVE = 2, ROWS = 3; // As in RvPacking.

uniform sampler2D photo, layer; // The second is the nearness.
uniform int packing, first_eye, margin;
uniform ivec2 view_size; // Of each eye as it is packed.
uniform ivec4 place;     // The part between the bars: left, top, right and bottom, the last two outside it.
uniform vec2 gains;
uniform ivec2 window;
uniform float convergence;
uniform vec3 glasses[6];

out vec4 pixel;

int inside(int x)
{
    return clamp(x, place.x, place.z - 1);
}

float nearness_at(int x, int y)
{
    return texelFetch(layer, ivec2(inside(x), y), 0).r;
}

// Beside a step, the margin moves with the near side.
float widened_nearness(int x, int y, float gain)
{
    float own = nearness_at(x, y), beside = max(nearness_at(x - margin, y), nearness_at(x + margin, y));
    return (beside - own) * abs(gain) > max(1.0, 0.4 * float(margin)) ? beside : own;
}

vec3 colour_at(float x, int y)
{
    int left = int(floor(x));
    float t = x - floor(x);
    vec3 a = texelFetch(photo, ivec2(inside(left - 1), y), 0).rgb, b = texelFetch(photo, ivec2(inside(left), y), 0).rgb;
    vec3 c = texelFetch(photo, ivec2(inside(left + 1), y), 0).rgb, d = texelFetch(photo, ivec2(inside(left + 2), y), 0).rgb;
    return b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)));
}

// What opens is a blend of the background beside it, over as much of that as the hole is deep.
vec3 fill_from(int rim, int away, float depth, int y)
{
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++)
        sum += colour_at(float(rim) + float(away) * depth * float(i * i) / 16.0, y);
    return sum / 4.0;
}

vec3 look(int eye, int x, int y)
{
    float gain = gains[eye];
    if (eye == 0 ? x >= place.x && x < place.x + window.x : x < place.z && x >= place.z - window.y)
        return vec3(0.0);
    if (gain == 0.0 || x < place.x || x >= place.z || y < place.y || y >= place.w)
        return texelFetch(photo, ivec2(x, y), 0).rgb;
    // From the column that the nearest thing would have come from. "Miss" is by how far a column lands beyond x.
    int way = gain > 0.0 ? 1 : -1, column = int(round(float(x) - gain * (1.0 - convergence))) - 2 * way;
    int rim = x;
    float before = -1e9, hole = 0.0;
    for (int left = int(abs(gain)) + 5; left > 0; left--, column += way) {
        float miss = float(way) * (float(column - x) + gain * (widened_nearness(column, y, gain) - convergence));
        if (before < 0.0 && miss >= 0.0) {
            if (miss - before <= 2.0)
                return colour_at(float(column) - float(way) * miss / (miss - before), y);
            if (miss < 0.5)
                return colour_at(float(column), y);
            rim = column - way;
            hole = -before;
        } else if (before >= 0.0 && miss < 0.0 && miss > -0.5) {
            return colour_at(float(column), y);
        }
        before = miss;
    }
    return fill_from(rim, -way, hole, y);
}

vec3 to_light(vec3 colour)
{
    colour = clamp(colour, 0.0, 1.0);
    return mix(colour / 12.92, pow((colour + 0.055) / 1.055, vec3(2.4)), step(0.04045, colour));
}

vec3 from_light(vec3 light)
{
    light = clamp(light, 0.0, 1.0);
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

vec3 mix_for_glasses(ivec2 at)
{
    vec3 left = to_light(look(first_eye, at.x, at.y)), right = to_light(look(1 - first_eye, at.x, at.y));
    return from_light(left * mat3(glasses[0], glasses[2], glasses[4]) + right * mat3(glasses[1], glasses[3], glasses[5]));
}

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy), size = textureSize(photo, 0);
    if (packing == ANAGLYPH) {
        pixel = vec4(mix_for_glasses(at), 1.0);
        return;
    }
    int side = packing == BESIDE ? at.x / view_size.x : packing == ABOVE ? at.y / view_size.y : packing == ROWS ? at.y % 2 : 0;
    ivec2 halved = ivec2(lessThan(view_size, size));
    ivec2 first = at % view_size * (1 + halved), second = min(first + halved, size - 1);
    vec3 colour = look(first_eye ^ side, first.x, first.y);
    if (second != first)
        colour = from_light(0.5 * (to_light(colour) + to_light(look(first_eye ^ side, second.x, second.y))));
    pixel = vec4(colour, 1.0);
}
