// The service's JSON, as apps/server/openapi.json describes it, and the page's own view of it.

export type Choice = [name: string, value: string];
export type Values = Record<string, string>;

export interface Rule {
  when?: Record<string, string | string[]>;
  best: string | null;
  orders?: number;
  share?: number;
}

export interface Attribute {
  name: string;
  values: string[];
  parents: string[];
  rules: Rule[];
}

export interface Model {
  title: string;
  kind: string;
  method: "best" | "sweep";
  has_catalogue: boolean;
  attributes: Attribute[];
}

export interface Reason {
  reason: "chosen" | "forced" | "rule" | "buildable" | "moved" | "usual";
  rule?: number;
  choices?: Values;
}

export interface RankedValue {
  value: string;
  probability: number;
  allowed: boolean;
  ruled_out_by?: Values;
}

export interface Conflict {
  conflict: Values;
  repairs: { drop: Values; instead: Values }[];
}

export interface Stuck {
  waiting: Record<string, string[]>;
  without_best: string[];
}

/** The answers of /v1/complete and /v1/recommend to the same choices, in one object. */
export interface Answer extends Partial<Conflict> {
  completion?: Values;
  why?: Record<string, Reason>;
  recommendations?: Record<string, RankedValue[]>;
  stuck?: Stuck;
}

export type State = "chosen" | "suggested" | "forced" | "open";

export interface Option {
  value: string;
  /** Absent where the model has no likelihoods. */
  probability?: number;
  /** Present if the value is ruled out; empty if no product has it. */
  ruledOutBy?: Choice[];
}

/** Where one attribute stands. */
export interface Standing {
  attribute: Attribute;
  state: State;
  value?: string;
  reason: string;
  /** Best first. */
  options: Option[];
}
