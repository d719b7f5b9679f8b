function table(pairs: string): [string, string][] {
  return pairs
    .trim()
    .split(/\s+/)
    .map((pair) => [pair.charAt(0), `\\${pair.slice(1)}`]);
}

/** Characters that LaTeX spells as a command. Any other is left as it is. */
const SYMBOLS = new Map([
  ...table(`αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu µmu νnu
    ξxi πpi ρrho σsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma
    ΦPhi ΨPsi ΩOmega \u2126Omega ×times ·cdot ⋅cdot ∙cdot ÷div ±pm ∓mp ∘circ ⊕oplus ⊗otimes ≤le ≥ge ≠ne ≈approx ≡equiv
    ∼sim ~sim ≃simeq ≅cong ∝propto ≪ll ≫gg ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ⊇supseteq ∪cup ∩cap ∖setminus ∅emptyset
    ∀forall ∃exists ¬neg ∧land ∨lor →to ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto
    ⇌rightleftharpoons ∞infty ∂partial ∇nabla ∑sum ∏prod ∫int ∬iint ∮oint …ldots ⋯cdots ⋮vdots ℏhbar ℓell ⊥perp
    ∥parallel ∠angle ∣mid ⟨langle ⟩rangle 〈langle 〉rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ‖| {{ }} %% ## && $$ __
    \\backslash`),
  ...Object.entries({
    "−": "-",
    "–": "-",
    "∗": "*",
    "′": "'",
    "″": "''",
    "°": "{}^{\\circ}",
    º: "{}^{\\circ}",
    "^": "\\wedge",
  }),
]);

/** A command needs a space before a letter, and reads better with one before a digit. */
export function concatenate(parts: string[]): string {
  return parts.reduce(
    (tex, part) => tex + (/\\[a-zA-Z]+$/.test(tex.slice(-24)) && /^[a-zA-Z\d]/.test(part) ? " " : "") + part,
    "",
  );
}

export const symbolsToTex = (text: string): string =>
  concatenate(Array.from(text, (character) => SYMBOLS.get(character) ?? character));

const BINARY = /^[-+=<>−–×·⋅∙÷±∓⊕⊗≤≥≠≈≡∼~≃≅∝≪≫∈∉⊂⊆⊃⊇∪∩∖∧∨→←↔⇒⇐⇔↦⇌∣]$/;
export const isBinaryOperator = (text: string): boolean => BINARY.test(text);

const FUNCTION = /^(?:(?:arc)?(?:sin|cos|tan)|sinh|cosh|tanh|cot|sec|csc|log|ln|exp|lim|max|min|sup|inf|det|gcd|dim)$/;
export const isFunctionName = (text: string): boolean => FUNCTION.test(text);

export const OVER_ACCENTS = new Map(
  table(
    "¯overline ‾overline ―overline _overline -overline ^hat ˆhat ~tilde ˜tilde →vec ⃗vec ˙dot .dot ¨ddot ⏞overbrace",
  ),
);
export const UNDER_ACCENTS = new Map(table("_underline ¯underline ⏟underbrace"));
export const FONTS = new Map(
  Object.entries({ bold: "\\mathbf", "double-struck": "\\mathbb", script: "\\mathcal", fraktur: "\\mathfrak" }),
);
