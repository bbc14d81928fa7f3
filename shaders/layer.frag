// Draws a layer over the photo. The program supplies the version line: 330 core or 300 es.


const int COLOUR = 0, SCALAR = 1, VECTOR = 2;
const float THIRD_TURN = 2.0943951;

uniform sampler2D layer; // Colour, or floats with each channel below the last.
uniform sampler2D photo;
uniform sampler2D colour_map;
uniform int form;
uniform bool blocky, logarithmic, is_signed;
uniform vec2 range;
uniform vec4 picture; // Its left, top, width and height in the viewport.
uniform vec4 region;  // The layer's, in fractions of the picture.
uniform float viewport_height;
uniform float opacity;
uniform int views;       // A colour layer may hold several, one above the other, with the rightmost on top.
uniform float viewpoint; // Among those, from -1, the leftmost, to 1.
uniform vec3 background;

out vec4 pixel;

// OpenGL ES filters float textures only with an extension, so this interpolates by hand.
float value_at(vec2 place, int channel)
{
    ivec2 size = textureSize(layer, 0) / ivec2(1, form == VECTOR ? 2 : 1);
    ivec2 plane = ivec2(0, channel * size.y);
    vec2 texel = clamp(place * vec2(size) - 0.5, vec2(0.0), vec2(size - 1));
    if (blocky)
        return texelFetch(layer, ivec2(texel + 0.5) + plane, 0).r;
    ivec2 low = ivec2(texel) + plane, high = min(ivec2(texel) + 1, size - 1) + plane;
    vec2 share = fract(texel);
    return mix(mix(texelFetch(layer, low, 0).r, texelFetch(layer, ivec2(high.x, low.y), 0).r, share.x),
               mix(texelFetch(layer, ivec2(low.x, high.y), 0).r, texelFetch(layer, high, 0).r, share.x),
               share.y);
}

// The twin of rv_layer_level_of().
float level_of(float value)
{
    float share = clamp((value - range.x) / (range.y - range.x), 0.0, 1.0);
    if (!logarithmic)
        return share;
    float from_zero = is_signed ? 2.0 * share - 1.0 : share;
    float level = sign(from_zero) * log(1.0 + 1000.0 * abs(from_zero)) / log(1001.0);
    return is_signed ? 0.5 + 0.5 * level : level;
}

vec4 blend_views(vec2 place)
{
    float count = float(views), half_row = 0.5 * count / float(textureSize(layer, 0).y);
    float position = (0.5 - 0.5 * viewpoint) * (count - 1.0), first = min(floor(position), count - 2.0);
    float y = first + clamp(place.y, half_row, 1.0 - half_row);
    return mix(textureLod(layer, vec2(place.x, y / count), 0.0), textureLod(layer, vec2(place.x, (y + 1.0) / count), 0.0), position - first);
}

vec4 layer_colour(vec2 place)
{
    if (form == COLOUR)
        return views > 1 ? blend_views(place) : textureLod(layer, place, 0.0);
    float value = value_at(place, 0);
    // By its bits, because a driver may assume that isnan() is never true.
    if ((floatBitsToUint(value) & 0x7fffffffu) > 0x7f800000u)
        return vec4(1.0, 0.0, 1.0, 1.0);
    if (form == SCALAR)
        return texelFetch(colour_map, ivec2(level_of(value) * 255.0 + 0.5, 0), 0);
    vec2 vector = vec2(value, value_at(place, 1)) / range.y;
    float size = min(length(vector), 1.0);
    vec3 hue = 0.5 + 0.5 * cos((size > 0.0 ? atan(vector.y, vector.x) : 0.0) - THIRD_TURN * vec3(0, 1, 2));
    return vec4(mix(vec3(1.0), hue, size), 1.0);
}

bool is_inside(vec2 place)
{
    return place == clamp(place, 0.0, 1.0);
}

void main()
{
    vec2 at = vec2(gl_FragCoord.x, viewport_height - gl_FragCoord.y);
    vec2 in_picture = (at - picture.xy) / picture.zw, in_layer = (in_picture - region.xy) / region.zw;
    vec3 colour = background;
    if (is_inside(in_picture)) {
        ivec2 square = ivec2(at) / 8;
        colour = vec3((square.x + square.y) % 2 == 0 ? 0.4 : 0.5);
        if (opacity < 1.0) {
            vec4 below = textureLod(photo, in_picture, 0.0);
            colour = mix(colour, below.rgb, below.a);
        }
        if (is_inside(in_layer)) {
            vec4 above = layer_colour(in_layer);
            colour = mix(colour, above.rgb, above.a * opacity);
        }
    }
    pixel = vec4(colour, 1.0);
}
