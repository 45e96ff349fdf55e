export const millisecondsPerDay = 86_400_000;

export const addDays = (date: string, days: number) =>
  new Date(Date.parse(date) + days * millisecondsPerDay).toISOString().slice(0, 10);

export const getYear = (date: string) => Number(date.slice(0, 4));
