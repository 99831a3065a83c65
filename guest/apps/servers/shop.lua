-- The pages of a DVD shop. query(sql) gives a list of rows, each a list of strings.

local pages = {}

local function ask(sql, ...)
  return query(sql:format(...))
end

function pages.login(form)
  local customer = ask("SELECT id FROM customers WHERE name = '%s' AND password = '%s'",
                       form.name, form.password)[1]
  if not customer then
    return "<p>Unknown customer</p>"
  end
  local history = ask("SELECT count(*), ifnull(sum(total), 0) FROM orders WHERE customer = %d",
                      customer[1])[1]
  return ("<p>Welcome, %s: %d orders for %d</p>"):format(form.name, history[1], history[2])
end

function pages.browse(form)
  local wanted = form.actor and ("actor = '%s'"):format(form.actor)
                 or ("category = %d"):format(form.category)
  local items = {}
  for n, row in ipairs(ask("SELECT title, price, stock FROM products JOIN inventory USING (id) " ..
                           "WHERE %s ORDER BY id LIMIT %d", wanted, form.limit)) do
    items[n] = ("<li>%s: %d, %d left</li>"):format(row[1], row[2], row[3])
  end
  return "<ul>" .. table.concat(items) .. "</ul>"
end

function pages.purchase(form)
  query("BEGIN")
  local order = ask("INSERT INTO orders (customer) VALUES (%d) RETURNING id", form.customer)[1][1]
  local total = 0
  for product, quantity in form.items:gmatch("(%d+)x(%d+)") do
    local row = ask("SELECT price, stock FROM products JOIN inventory USING (id) WHERE id = %d",
                    product)[1]
    if not row or tonumber(row[2]) < tonumber(quantity) then
      query("ROLLBACK")
      return "<p>Out of stock</p>"
    end
    total = total + row[1] * quantity
    ask("INSERT INTO lines VALUES (%d, %d, %d)", order, product, quantity)
    ask("UPDATE inventory SET stock = stock - %d, sales = sales + %d WHERE id = %d",
        quantity, quantity, product)
  end
  ask("UPDATE orders SET total = %d WHERE id = %d", total, order)
  query("COMMIT")
  return ("<p>Order %d: %d</p>"):format(order, total)
end

return function(url)
  local page, fields = url:match("^/(%a+)%?(.*)$")
  local form = {}
  for name, value in fields:gmatch("(%a+)=([%w,]*)") do
    form[name] = value
  end
  return "<html><body>" .. pages[page](form) .. "</body></html>"
end
