// Adds bytecode to the site's archives, in place. bytecode.py runs it, and says why.
// Usage: node compile.js PYODIDE FOLDER

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { install } from "./assets/install.js";

const [pyodideFolder, folder] = process.argv.slice(2);
const read = (name) => new Uint8Array(readFileSync(join(folder, name)));

try {
  const { loadPyodide } = await import(pathToFileURL(join(pyodideFolder, "pyodide.mjs")));
  const pyodide = await loadPyodide();
  const { packages, libraries } = install(pyodide, read("volsim.zip"), read("libraries.zip"));
  pyodide.pyimport("volsim._cli");
  pyodide.pyimport("volsim._site.backend").import_everything();
  const standardLibrary = pyodide.runPython("import json; json.__loader__.archive");
  const archives = [
    ["volsim.zip", packages, true],
    ["libraries.zip", libraries, false],
    ["python_stdlib.zip", standardLibrary, false],
  ];
  for (const [name, importedFrom, keepsSource] of archives) {
    pyodide.FS.writeFile("/tmp/source.zip", read(name));
    const bytecode = pyodide.pyimport("volsim._site.bytecode");
    bytecode.add_bytecode("/tmp/source.zip", importedFrom, "/tmp/target.zip", keepsSource);
    writeFileSync(join(folder, name), pyodide.FS.readFile("/tmp/target.zip"));
  }
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
