// Saving the map as it is on screen, as one file with its pictures inside.

import { html, set, svg } from "../dom.js";

const PNG_SCALE = 2.5;

async function dataUrl(address) {
  const reader = new FileReader();
  reader.readAsDataURL(await (await fetch(address)).blob());
  return new Promise((read) => (reader.onload = () => read(reader.result)));
}

async function snapshot({ grid, panels, theme, note }) {
  const [width, height] = [grid.clientWidth, grid.clientHeight + 22];
  const text = (x, y, size, content) => svg("text", { x, y, "font-size": size, fill: theme.text }, content);
  const root = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": theme.font },
    svg("rect", { width, height, fill: theme.paper }),
    panels.map(({ node, size, under, pictures, over, title, shown }) =>
      svg("svg", { x: node.offsetLeft, y: node.offsetTop, width: size[0], height: size[1] },
        [under, pictures, over].flatMap((layer) => [...layer.cloneNode(true).children]),
        text(10, 24, 18, `${title} ${shown.score}`))),
    text(10, height - 7, 13, note.textContent));
  await Promise.all([...root.querySelectorAll("image")].map(async (image) =>
    set(image, { href: await dataUrl(image.getAttribute("href")) })));
  return new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" });
}

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// `draw` turns the board into an SVG file.
export async function saveSvg(board, draw = snapshot) {
  download(await draw(board), "protolab-map.svg");
}

export async function savePng(board, draw = snapshot) {
  const image = html("img", { src: URL.createObjectURL(await draw(board)) });
  await image.decode();
  URL.revokeObjectURL(image.src);
  const canvas = html("canvas", { width: Math.round(image.width * PNG_SCALE), height: Math.round(image.height * PNG_SCALE) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(blob, "protolab-map.png"));
}
