/**
 * A fragment shader of about so many lines, with calls, branches and loops.
 * @param {number} lines
 */
export function longShader(lines) {
  const functions = Array.from(
    { length: Math.floor(lines / 10) - 1 },
    (_, number) => `float layer${number}(vec2 p) {
    float sum = 0.0;
    for (int i = 1; i < 3; i++) {
        if (p.x > ${number}.5) return sum;
        sum += sin(p.y * i) / i;
    }
    return sum;
}
`,
  );
  const calls = functions.map((_, number) => `    sum += layer${number}(gl_FragCoord.xy);\n`);
  return `#version 450
layout(location = 0) out vec4 color;
layout(location = 1) in float typed
;
${functions.join("\n")}
void main() {
    float sum = 0.0;
${calls.join("")}    color = vec4(sum);
}
`;
}
