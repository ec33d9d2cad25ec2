// The service's JSON, as apps/server/openapi.json describes it, and the page's own view of it.

export type Values = Record<string, string>;

/** Some values, all but some, or a range of numbers that includes its ends. */
export type Condition = string | string[] | { not?: string | string[]; min?: number; max?: number };

export interface Rule {
  when?: Record<string, Condition>;
  best: string | null;
  order?: string[];
  pairs?: [better: string, worse: string][];
  orders?: number;
  share?: number;
}

/** What the options table says of an attribute or a value. */
export interface Looks {
  label?: string;
  group?: string;
  image?: string;
}

export interface Attribute extends Looks {
  name: string;
  values: string[];
  kind?: "category" | "number" | "item";
  role?: "option" | "context";
  list?: string;
  /** The value that means that the product has nothing there. */
  nothing?: string;
  /** For a feature that is either selected or not: the value that selects it. */
  selected?: string;
  min?: number;
  max?: number;
  step?: number;
  options?: Record<string, Looks>;
  /** This and `rules` are absent where the service keeps the rules to itself. */
  parents?: string[];
  rules?: Rule[];
}

export type RuledAttribute = Attribute & { parents: string[]; rules: Rule[] };

export interface TreeEntry {
  name: string;
  /** A position in the tree. */
  parent?: number;
  /** The same for all members of a group. */
  group?: number;
  mandatory?: boolean;
  least?: number;
  most?: number;
}

export interface Feature extends Omit<TreeEntry, "parent"> {
  attribute?: Attribute;
  parent?: Feature;
  children: Feature[];
}

export interface Model {
  title: string;
  currency?: string;
  kind: string;
  method: "best" | "sweep";
  attributes: Attribute[];
  has_orders: boolean;
  has_stock?: boolean;
  quantities?: string[];
  price_contexts?: string[];
  tree?: TreeEntry[];
}

/** A rule of the catalogue. */
export interface Citation {
  text: string;
}

export interface Reason {
  reason: "chosen" | "forced" | "rule" | "buildable" | "moved" | "usual" | "preferred";
  rule?: number;
  choices?: Values;
  wishes?: string[];
}

export interface RankedValue {
  value: string;
  probability: number;
  allowed: boolean;
  ruled_out_by?: Values;
  wishes?: string[];
  price?: number;
  forces?: Values;
  lowest_price?: number;
}

export interface Stuck {
  waiting: Record<string, string[]>;
  without_best: string[];
  settled?: Values;
}

/** A line of a quote: an option, the base price, or a rule's discount or surcharge. */
export interface Line {
  amount: number;
  attribute?: string;
  value?: string;
  rule?: string;
  base?: boolean;
}

export interface Product {
  completion?: Values;
  price?: number;
  currency?: string | null;
  lines?: Line[];
  /** Of a unit in stock. */
  row?: Values;
  changes?: Record<string, { from: string; to: string }>;
}

/** An answer of the service, or several to the same question in one object. */
export interface Answer extends Product {
  error?: string;
  notes?: string[];
  lists?: Record<string, string[]>;
  needs?: string[];
  runners_up?: Product[];
  products?: Product[];
  exact?: boolean;
  margin?: number;
  totals?: Record<string, number>;
  why?: Record<string, Reason>;
  recommendations?: Record<string, RankedValue[]>;
  forced?: Values;
  next?: string | null;
  stuck?: Stuck;
  conflict?: Values;
  wishes?: string[];
  rules?: Citation[];
  repairs?: { drop: Values; instead: Values; drop_wishes?: string[] }[];
}

/** One thing that the visitor asked for: a value, anything but a value, or a highest price. */
export interface Decision {
  kind: "choice" | "exclusion" | "budget";
  name: string;
  value: string;
}

export type Route = "complete" | "recommend" | "nearest";

/** Decisions, with any other keys of a question. */
export type Question = { decisions: Decision[] } & Record<string, unknown>;

export type Ask = (route: Route, questions: Question[]) => Promise<Answer[]>;

/** What the host page has decided. */
export interface Fixed {
  locked: Decision[];
  context: Decision[];
}

/** What one card asks: an attribute, the items of a list, or some children of a feature. */
export interface Field {
  name: string;
  attributes: Attribute[];
  /** The heading that it stands under. */
  group: string;
  isList?: boolean;
  /** A list of alternatives. */
  isSingle?: boolean;
  /** A list of what comes with its parent. */
  isIncluded?: boolean;
  parent?: Feature;
  depth?: number;
}

export type State = "chosen" | "suggested" | "forced" | "absent" | "open" | "locked";

/** One tile of a card: a value, or an item of a list. */
export interface Option extends Looks {
  /** The value, or the item's attribute. */
  id: string;
  text: string;
  /** What a click asks for. */
  target: Decision;
  /** Whether the product has it. */
  isOn: boolean;
  state?: State | "ruled-out" | "excluded";
  /** Its own, and absent where that is not known without trying it. */
  price?: number;
  /** Absent where there is none to be trusted. */
  probability?: number;
  /** Why it cannot be had. */
  obstacle?: string;
}

/** What a click would do. */
export interface Effect {
  price: number;
  /** Of what the rules force with it. */
  requiredPrice: number;
  /** The suggestions that would change. */
  suggested: Decision[];
}

/** Decisions that cannot go together, and the catalogue's rules behind that. */
export interface Clash {
  members: Decision[];
  rules: Citation[];
}

export interface Change {
  dropped: Decision;
  /** The value that follows in its place; for a budget, the lowest that is enough. */
  instead?: string;
  /** Why it has to go. */
  clash?: Clash;
}

export interface Conflict extends Clash {
  /** The visitor's click that led to it. A link or a new catalogue has none. */
  subject?: Decision;
  repairs: Change[][];
  /** If the budget takes part: the lowest price with all the choices. */
  cheapest?: number;
}
