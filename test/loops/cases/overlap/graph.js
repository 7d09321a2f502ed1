// Two paths from one object can end at one array.
function pull(p, n) {
  for (let i = 0; i < n; i++)
    // expect: conditional
    p.a[i + 1] = p.view.data[i];
}
