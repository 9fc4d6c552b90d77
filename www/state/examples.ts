// An example is a reproducer file whose second line is its title.

export interface Example {
  title: string;
  pass: string;
  text: string;
}

const files = import.meta.glob<string>("../examples/*.nir", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const EXAMPLES: Example[] = Object.entries(files)
  .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
  .map(([, text]) => {
    const [, pass = "", title = ""] = text.match(/^\/\/ passes: (\w+).*\n\/\/ (.*)/) ?? [];
    return { title, pass, text };
  });
