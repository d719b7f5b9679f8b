export const DOMAINS = ["maths", "code", "science", "security", "law", "general"] as const;
export type Domain = (typeof DOMAINS)[number];
