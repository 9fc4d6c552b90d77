import { download } from "../ui/transfer";

const PAINT = ["fill", "stroke", "stroke-width", "stroke-linecap", "stroke-linejoin"];
const TYPE = ["fill", "font-family", "font-size", "font-weight"];

/** Saves the picture with its looks as plain attributes, which every slide program can read. */
export function saveSvg(svg: SVGSVGElement): void {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const shapes = (root: Element) => root.querySelectorAll("rect, path, text, tspan");
  const copies = shapes(copy);
  shapes(svg).forEach((shape, index) => {
    const style = getComputedStyle(shape);
    for (const name of shape.matches("text, tspan") ? TYPE : PAINT) {
      copies[index]?.setAttribute(name, style.getPropertyValue(name));
    }
  });
  for (const ring of copy.querySelectorAll(".ring")) ring.remove();
  for (const element of [copy, ...copy.querySelectorAll("[role]")]) {
    for (const name of ["role", "aria-selected", "aria-disabled"]) element.removeAttribute(name);
  }
  copy.setAttribute("width", String(svg.viewBox.baseVal.width));
  copy.setAttribute("height", String(svg.viewBox.baseVal.height));
  download(new XMLSerializer().serializeToString(copy), "control-flow.svg", "image/svg+xml");
}
