// Requests to the tracker. A failure is an Error whose message names the cause.

export const CONFLICT = 409;

/** Sends a file as it is, and any other body as JSON. */
export async function send(method, path, body, options = {}) {
  let response;
  try {
    response = await fetch(path, {
      method,
      headers: body === undefined ? {} : { "Content-Type": "application/json" },
      body: body instanceof Blob ? body : JSON.stringify(body),
      ...options,
    });
  } catch {
    throw new Error("The tracker does not answer. Is dicetower still running?");
  }
  if (response.ok) return response.status === 204 ? null : response.json();
  const fallback = { error: `The tracker failed (${response.status}). Its terminal says why.` };
  const { error } = await response.json().catch(() => fallback);
  throw Object.assign(new Error(error), { status: response.status });
}

export const campaignPath = (...parts) =>
  `/api/campaigns/${parts.map(encodeURIComponent).join("/")}`;

export const playPath = (campaignId, ...parts) =>
  `/page/campaigns/${[campaignId, ...parts].map(encodeURIComponent).join("/")}`;

/** Returns a function that runs jobs one after another: parallel requests can overtake. */
export function queue() {
  let last = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  };
}
