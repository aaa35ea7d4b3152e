// Sends the chosen file in pieces, each after the kernel has taken the one before.
const PIECE = 2_000_000;

function render({ model, el }) {
  const button = Object.assign(document.createElement("button"), { textContent: "Upload a table" });
  button.className = "jupyter-widgets jupyter-button widget-button widget-upload";
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  const status = Object.assign(document.createElement("span"), { style: "margin-left:8px" });
  let file, turn;

  async function send(start) {
    const [sending, own] = [file, turn];
    status.textContent = `${sending.name}: ${Math.round((100 * start) / (sending.size || 1))}%`;
    try {
      const piece = await sending.slice(start, start + PIECE).arrayBuffer();
      model.send({ turn: own, name: sending.name, size: sending.size, start }, undefined, [piece]);
    } catch (error) {
      status.textContent = `${sending.name} could not be read: ${error.message}`;
    }
  }

  button.onclick = () => input.click();
  input.onchange = () => {
    [file, turn] = [input.files[0], Math.random()];
    input.value = ""; // so that the same file can be chosen again
    if (file) send(0);
  };
  model.on("msg:custom", (reply) => {
    if (reply.turn !== turn) return;
    if (reply.next === null) status.textContent = file.name;
    else send(reply.next);
  });
  el.append(button, input, status);
}

export default { render };
