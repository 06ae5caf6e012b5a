/** Every string that the binding shows. The rest are Univer's, and come with its locale. */
export const ENGLISH = {
  workbook: "Spreadsheet",
  editing: (name: string) => `${name} is editing`,
  otherTab: "You are editing in another tab",
};

export type Labels = typeof ENGLISH;
