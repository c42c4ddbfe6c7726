const PAGE = 50;
const failures = [...document.querySelectorAll("details")];
const form = document.getElementById("filters");
const more = document.getElementById("more");
const menus = [...form.querySelectorAll("select")];
let limit = PAGE;

function update() {
  const text = form.elements.text.value.toLowerCase();
  let matches = 0;
  for (const failure of failures) {
    const wanted =
      menus.every((menu) => !menu.value || failure.dataset[menu.name] === menu.value) &&
      (!text || failure.textContent.toLowerCase().includes(text));
    failure.hidden = !wanted || ++matches > limit;
  }
  more.hidden = matches <= limit;
  document.getElementById("count").textContent = failures.length
    ? `showing ${Math.min(matches, limit)} of ${matches}`
    : "none";
}

for (const menu of menus) {
  const values = [...new Set(failures.map((failure) => failure.dataset[menu.name]))].sort();
  menu.append(...values.map((value) => new Option(value, value)));
  menu.hidden = values.length < 2;
}
form.hidden = !failures.length;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  limit = PAGE;
  update();
});
more.addEventListener("click", () => {
  limit += 4 * PAGE;
  update();
});
update();
