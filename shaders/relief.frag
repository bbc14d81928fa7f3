// The photo on the relief. The program supplies the version line.
uniform sampler2D photo;

in vec2 place;
in float nearness;
out vec4 pixel;

void main()
{
    // What is stretched across a step in depth was never seen, and is shaded to say so.
    float steepness = fwidth(nearness) / max(length(fwidth(place)), 1e-6);
    pixel = vec4(textureLod(photo, place, 0.0).rgb * mix(1.0, 0.45, smoothstep(8.0, 30.0, steepness)), 1.0);
}
