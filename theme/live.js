// Figures that answer back. One whose SVG has links or a slider is put into the page, in place of
// its image. Without this script, and in the PDF, the same figure stands still.

const root = document.querySelector('meta[name="quarto:offset"]').content;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function nameDots(svg, sign) {
  for (const link of svg.querySelectorAll("a")) {
    const address = link.href.baseVal, name = address.split("#")[1];
    link.setAttribute("href", `${root}chapters/${address}`);
    link.removeAttribute("target");
    link.setAttribute("aria-label", name);
    link.setAttribute("tabindex", "-1");
    const title = document.createElementNS(svg.namespaceURI, "title");
    title.textContent = name;
    link.prepend(title);
    link.addEventListener("pointerenter", () => {
      sign.textContent = name;
      for (const other of svg.querySelectorAll("a")) {
        other.classList.toggle("lit", other.getAttribute("aria-label") === name);
      }
    });
  }
}

function zeroFilter(svg) {
  const box = element("input", { type: "checkbox", checked: true });
  box.addEventListener("change", () => svg.classList.toggle("without-zeros", !box.checked));
  return element("label", {}, box, " Show targets with zeros");
}

function slider(svg, sign, description) {
  const [, name, shown, ...labels] = description.split("|");
  const range = element("input", { type: "range", min: 0, max: labels.length - 1 });
  const show = () => {
    for (const part of svg.querySelectorAll('[id^="frame-"]')) {
      part.classList.toggle("shown", part.id.split("-")[1] === range.value);
    }
    sign.textContent = labels[range.value];
  };
  range.value = shown;
  range.addEventListener("input", show);
  show();
  return element("label", {}, `${name} `, range);
}

function sourceForScreen(image) {
  const phone = image.closest("picture")?.querySelector("source");
  return phone && matchMedia(phone.media).matches ? phone.srcset : image.src;
}

async function enliven(image) {
  const source = image.currentSrc;
  const text = await (await fetch(source)).text();
  // Meanwhile the screen may have turned, and the image with it.
  if (source !== sourceForScreen(image)) return;
  if (!/atlas\.html#|id="slider\|/.test(text)) return;
  const svg = document.adoptNode(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
  svg.setAttribute("role", "group");
  svg.setAttribute("aria-label", image.alt);
  const sign = element("output", {}, "Point at a dot for its name, and click for its entry.");
  const controls = element("div", { className: "controls" }, sign);
  const sliding = svg.querySelector('[id^="slider|"]');
  nameDots(svg, sign);
  if (sliding) controls.prepend(slider(svg, sign, sliding.id));
  if (svg.querySelector('[id^="zeros-"]')) controls.prepend(zeroFilter(svg));
  const holder = image.closest("figure > div");
  holder.querySelector(".live")?.remove();
  holder.classList.add("has-live");
  holder.append(element("div", { className: "live" }, svg, controls));
}

for (const image of document.querySelectorAll("main figure img")) {
  // It loads again when the screen narrows to a phone's.
  image.addEventListener("load", () => enliven(image));
  if (image.complete) enliven(image);
}

// Folded code waits in a script, where the site's search does not see it.
for (const code of document.querySelectorAll("script.folded-code")) {
  code.outerHTML = code.textContent;
}

// The search's highlight would break a formula.
new MutationObserver(() => {
  for (const mark of document.querySelectorAll("math mark")) mark.replaceWith(...mark.childNodes);
}).observe(document.querySelector("main"), { childList: true, subtree: true });
