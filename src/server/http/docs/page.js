"use strict";

function element(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

/** A lone zip is a project, other files are the parts of a form, and a route for one file takes it as it is. */
function bodyOf(form, headers) {
  const picker = form.querySelector("[type=file]");
  const files = [...(picker?.files ?? [])];
  if (files.length === 0) {
    const json = form.querySelector(".json")?.value;
    if (json) headers.set("Content-Type", "application/json");
    return json || undefined;
  }
  if (!picker.multiple) return files[0];
  if (files.length === 1 && /\.zip$/i.test(files[0].name)) {
    headers.set("Content-Type", "application/zip");
    return files[0];
  }
  const parts = new FormData();
  for (const file of files) parts.append("file", file);
  return parts;
}

function send(form) {
  const [query, headers] = [new URLSearchParams(), new Headers()];
  let path = form.dataset.path;
  for (const { name, value, dataset } of form.querySelectorAll("[data-in]")) {
    if (dataset.in === "path") path = path.replace(`{${name}}`, value.split("/").map(encodeURIComponent).join("/"));
    else if (dataset.in === "header") value && headers.set(name, value);
    else for (const line of value.split("\n").filter(Boolean)) query.append(name, line);
  }
  const token = document.getElementById("token").value;
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const body = bodyOf(form, headers);
  return fetch(`.${path}?${query}`, { method: form.dataset.method, headers, body });
}

async function show(response, output) {
  const type = response.headers.get("Content-Type") ?? "";
  output.replaceChildren(element("b", { textContent: `${response.status} ${response.statusText} ` }));
  if (type.includes("json")) {
    output.append(element("pre", { textContent: JSON.stringify(await response.json(), null, 2) }));
  } else if (/^text\/|yaml/.test(type)) {
    const text = output.appendChild(element("pre"));
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let part; !(part = await reader.read()).done; ) text.append(part.value);
  } else if (type === "image/png") {
    output.append(element("img", { src: URL.createObjectURL(await response.blob()), alt: "The image" }));
  } else if (type) {
    // Saved and never shown, whatever it is: a blob's address would give it this page's origin.
    const href = URL.createObjectURL(new Blob([await response.blob()], { type: "application/octet-stream" }));
    const name = decodeURIComponent(new URL(response.url).pathname.split("/").pop());
    output.append(element("a", { href, download: name, textContent: `Save ${name}` }));
  }
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const output = event.target.querySelector("output");
  output.textContent = "Waiting…";
  try {
    await show(await send(event.target), output);
  } catch (error) {
    output.textContent = String(error);
  }
});
