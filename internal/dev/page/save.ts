// The dialog that turns a call into a test in testing.json.
import { ask, NoAnswer } from "./api.ts";
import { button, control, jsonEditor, labelled, muted, openDialog } from "./controls.ts";
import { earlierWrites, type Entry } from "./memory.ts";
import { placeLink } from "./source.ts";
import { element, failure, notice } from "./view.ts";

export async function offerTest(entry: Entry): Promise<void> {
  const { call, outcome } = entry;
  const body = element("div", "bench-card-body", muted("Running the call on fresh data…"));
  const dialog = openDialog("Save as a test", body);
  try {
    const draft = await ask("draft", { call, result: outcome.result, earlier: earlierWrites(entry) });
    const name = control("input", "bench-input", { value: draft.name, required: true });
    const [test, fault] = jsonEditor(draft.test);
    test.rows = 14;
    const verdict = control("div", "bench-verdict", { role: "alert" });
    const submit = control("button", "bench-button bench-primary", {}, "Run and save");
    // A long test would push the notes out of sight if they came after it.
    const notes = (draft.notes ?? []).map((note) => notice("note", "", note));
    const fields = element("div", "bench-card-body", labelled("Name", name), ...notes, labelled("Test", test), fault);
    const form = control("form", "bench-dialog-form", {}, fields, verdict, element("footer", "bench-card-foot", muted("It is added to testing.json if it passes."), submit));
    let saving = false;
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (saving) return;
      saving = true;
      try {
        const { file, line } = await ask("save", { name: name.value, test: test.value });
        const done = button("Done", () => dialog.close(), "bench-primary");
        const saved = Object.assign(notice("good", "The test passes, and is saved", placeLink(`${file}:${line}`)), { role: "status" });
        form.replaceWith(element("div", "bench-card-body", saved), element("footer", "bench-card-foot", done));
        done.focus();
      } catch (cause) {
        verdict.replaceChildren(failure(cause instanceof NoAnswer ? "The test may have been saved" : "Not saved", cause));
      }
      saving = false;
    };
    body.replaceWith(form);
    name.focus();
    name.select();
  } catch (cause) {
    body.replaceChildren(failure("No test can be made of this call", cause));
  }
}
