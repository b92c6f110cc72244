// What test_report_page.py measures inside the page.

function luminance(colour) {
  const linear = value => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = colour.match(/[\d.]+/g).map(value => linear(value / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

// Each text's contrast, by WCAG's formula, against the cell or the box beneath it, or else the page.
function contrasts() {
  const paper = getComputedStyle(document.body).backgroundColor;
  const cells = [...document.querySelectorAll("#overview path")]
    .map(path => [path.getBoundingClientRect(), getComputedStyle(path).fill])
    .filter(([, fill]) => fill.startsWith("rgb"));
  return [...document.querySelectorAll("text, p, li, td, a")].map(text => {
    const style = getComputedStyle(text), box = text.getBoundingClientRect();
    const x = box.x + box.width / 2, y = box.y + box.height / 2;
    const cell = cells.find(([area]) => area.left < x && x < area.right && area.top < y && y < area.bottom);
    const behind = cell ? cell[1] : style.backgroundColor.startsWith("rgba") ? paper : style.backgroundColor;
    const ratio = (luminance(text.tagName === "text" ? style.fill : style.color) + 0.05) / (luminance(behind) + 0.05);
    return Math.max(ratio, 1 / ratio);
  });
}

// The texts of figures that reach beyond their figure, or into another text.
function collisions() {
  const across = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const down = (a, b) => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return [...document.querySelectorAll("svg")].flatMap(svg => {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map(text => [text.getBoundingClientRect(), text.textContent]);
    const isOutside = box => across(box, frame) < box.width - 2 || down(box, frame) < box.height - 2;
    const isHit = (box, index) => texts.slice(index + 1).some(([other]) => across(box, other) > 1 && down(box, other) > 4);
    return texts.filter(([box], index) => isOutside(box) || isHit(box, index)).map(([, text]) => text);
  });
}
