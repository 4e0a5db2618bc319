// Getting files from the user, and to the server. A found file is {file, path}.

const RETRY_MS = 1000;
const AT_ONCE = 4;

export const found = (file) => ({ file, path: file.webkitRelativePath || file.name });

// A folder or a zip, which only Python can take apart.
export const isBundle = ({ path }) => /\/|\.zip$/i.test(path);

// Every dropped file, through all folders. Call it at once: a drop is only readable in its event.
export async function droppedFiles({ items }) {
  const tops = [...items].filter(({ kind }) => kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? walk(entry) : [found(item.getAsFile())];
  });
  return (await Promise.all(tops)).flat();
}

async function walk(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return new Promise((done) => entry.file((file) => done([{ file, path }]), () => done([{ path }])));
  const [reader, children] = [entry.createReader(), []];
  for (;;) {
    const some = await new Promise((done) => reader.readEntries(done, () => done([])));
    if (!some.length) return (await Promise.all(children.map(walk))).flat();
    children.push(...some);
  }
}

// A file as protolab/ui/pad.py reads it. Python words the refusal of one that has no upload.
export async function upload({ file, path }, largest, signal) {
  const isZip = /^[^/]*\.zip$/i.test(path);
  const sent = { name: path, size: file?.size ?? 0, upload: null };
  while (sent.size <= largest[isZip ? "zip" : "picture"] && !signal?.aborted && (await isReadable(file))) {
    try {
      const response = await fetch(isZip ? "/uploads?zip" : "/uploads", { method: "POST", body: file, signal });
      return { ...sent, upload: response.ok ? await response.text() : null };
    } catch {
      await new Promise((done) => setTimeout(done, signal?.aborted ? 0 : RETRY_MS)); // the server is away
    }
  }
  return sent;
}

export async function uploadAll(files, largest, signal, onProgress) {
  const [sent, waiting] = [[], files.entries()];
  let done = 0;
  const work = async () => {
    for (const [index, file] of waiting) {
      sent[index] = await upload(file, largest, signal);
      onProgress(++done);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return sent;
}

const isReadable = (file) => file?.slice(0, 1).arrayBuffer().then(() => true, () => false);
