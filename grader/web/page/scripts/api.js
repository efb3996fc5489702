// Addresses are relative, so that the page also works under a path of a larger site.

async function send(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    throw new Error("The server cannot be reached. Your answers are still in this browser.");
  }
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered with error ${response.status}.`);
}

function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return send(path, { method: "POST", headers, body: JSON.stringify(body) });
}

export const assignments = () => send("assignments");
export const paper = (request) => post("paper", request);
export const preview = (request) => post("preview", request);
export const check = (request) => post("check", request);
export const writeSheet = (request) => post("sheet/write", request);
export const readSheet = (request) => post("sheet/read", request);
