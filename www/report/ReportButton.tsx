export function ReportButton(): null {
  return null;
}
