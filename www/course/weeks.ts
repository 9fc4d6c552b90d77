/** The course's four weeks, each with the number of the file of its first lesson. */
export const WEEKS = [
  { first: 1, title: "From source to SSA" },
  { first: 5, title: "Lowering" },
  { first: 11, title: "Optimization" },
  { first: 16, title: "To the machine, and getting it right" },
];

/** A file without a number comes last. */
export const weekOf = (number = Number.NaN): number =>
  WEEKS.findLastIndex(({ first }, week) => week === 0 || !(number < first));
