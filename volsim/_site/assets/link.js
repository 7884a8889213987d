// Packs the playground's inputs into the part of an address that a browser never sends.

const MOST_BYTES = 2_000_000;
const FIELDS = ["scenario", "fix", "release", "faults"];

async function bytesOf(stream) {
  const chunks = [];
  let size = 0;
  for (const reader = stream.getReader(); ; ) {
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    if ((size += value.length) > MOST_BYTES) throw new Error("it is larger than 2 MB");
    chunks.push(value);
  }
}

export async function pack(inputs) {
  const text = JSON.stringify(inputs, FIELDS);
  const bytes = await bytesOf(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate")));
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpack(packed) {
  const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const plain = await bytesOf(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
  const given = JSON.parse(new TextDecoder().decode(plain));
  return Object.fromEntries(FIELDS.map((name) => [name, typeof given[name] === "string" ? given[name] : ""]));
}
