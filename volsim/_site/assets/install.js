// Puts volsim and its libraries where Python finds them. The worker and the build both use it.

export function install(pyodide, volsimArchive, librariesArchive) {
  const packages = pyodide.runPython("import site; site.getsitepackages()[0]");
  const libraries = `${packages}/libraries.zip`;
  // volsim reads its templates and experiments as files, so only the libraries stay packed.
  pyodide.unpackArchive(volsimArchive, "zip", { extractDir: packages });
  pyodide.FS.writeFile(libraries, librariesArchive);
  pyodide.pyimport("sys").path.append(libraries);
  return { packages, libraries };
}
