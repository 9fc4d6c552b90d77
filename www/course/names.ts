/** Why a lesson cannot have this name. It is the lesson's address, and the key of its progress. */
export function faultInName(name: string, taken: string[]): string | undefined {
  if (name === "") return "its file has no name after the number";
  if (taken.includes(name)) return "an earlier file has the same name after its number";
  const sign = name.match(/[+&#%?]/)?.[0];
  return sign && `its name has a \`${sign}\`, which means something else in an address`;
}
