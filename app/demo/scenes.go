package demo

import "orghub/core/graph"

// The scenes of the company's own tasks.
var (
	shopPage = scene{
		steps: []string{"Reading what bakers told us", "Writing web/shop.tsx", "$ npm test", "All 96 tests pass"},
		files: snapshot{"web/shop.tsx": "export function Shop({ bakery }: Props) {\n  return <Loaves loaves={bakery.tomorrow} />;\n}\n"},
		usd:   1.84, final: done("Each bakery has a page with tomorrow's loaves. It needs no account."),
	}
	bakingList = scene{
		steps: []string{"Summing orders by loaf", "Writing api/list.ts", "$ npm test", "All 104 tests pass"},
		files: snapshot{"api/list.ts": "export const bakingList = (orders: Order[]) =>\n  Object.groupBy(orders, (order) => order.loaf);\n"},
		usd:   1.12, final: done("The list prints at 04:30, by loaf and then by pickup time."),
	}
	cutOff = scene{
		steps: []string{"Memory says: orders close at 20:00, which replaced 18:00", "Writing api/cutoff.ts", "$ npm test", "All 118 tests pass"},
		files: snapshot{"api/cutoff.ts": "export const isOpen = (now: Temporal.ZonedDateTime) => now.hour < 20;\n"},
		usd:   0.74, final: done("Orders close at 20:00 in the bakery's own time zone."),
	}
	cardPayments = scene{
		steps: []string{"Memory says: money is stored in cents", "Writing api/checkout.ts", "$ npm test", "1 test fails: a repeated webhook makes two orders", "Keying orders by payment", "All 171 tests pass"},
		files: snapshot{"api/checkout.ts": "export async function paid(payment: Payment) {\n  await orders.upsert({ id: payment.id, cents: payment.cents });\n}\n"},
		usd:   2.61, final: done("Checkout takes cards. A repeated webhook makes no second order."),
	}
	rounding = scene{
		steps: []string{"Three rolls at €1.10 come to €3.29", "The basket adds floats; changing it to cents", "All 173 tests pass"},
		files: snapshot{"web/basket.ts": "export const total = (lines: Line[]) =>\n  lines.reduce((cents, line) => cents + line.cents * line.count, 0);\n"},
		usd:   0.38, final: done("The basket now adds whole cents."),
	}
	terms = scene{
		steps: []string{"Memory says: a flat €29 a month", "Writing site/terms.md"},
		files: snapshot{"site/terms.md": "# Terms\n\n€29 a month. Leave whenever you like, and take your customers with you.\n"},
		usd:   0.96, final: done("The terms fit on one page. A lawyer has not read them."),
	}
	soldOut = scene{
		steps: []string{"Memory says: nobody wants another tablet on the counter", "Writing web/sold-out.tsx", "$ npm test", "All 179 tests pass"},
		files: snapshot{"web/sold-out.tsx": "export function SoldOut({ loaf }: Props) {\n  return <BigButton onClick={() => close(loaf)}>Sold out</BigButton>;\n}\n"},
		usd:   2.17, final: done("One large button for each loaf, on the baker's own phone."),
	}
	refundQuestion = scene{
		steps: []string{"Reading api/checkout.ts", "The provider keeps its fee on a refund", "That is the owner's choice, so I will ask"},
		usd:   0.47,
		final: asks(question{
			Question: "When a loaf sells out, refund the card or give credit?",
			Summary:  "The provider keeps its **€0.25** fee on a refund, which is about €40 a month at the pilot's rate.\n\nCredit costs nothing, but needs an account, and the guardrails say that customers need none. I would refund the card.",
			Urgency:  graph.Urgent,
			Options:  []string{"Refund the card", "Give credit", "Let the customer choose"},
		}),
	}
	refund = scene{
		steps: []string{"Reading the owner's answer", "Writing api/refund.ts", "$ npm test", "All 188 tests pass"},
		files: snapshot{"api/refund.ts": "export async function soldOut(order: Order) {\n  await payBack(order);\n  await tell(order.customer, \"Sorry, that loaf sold out.\");\n}\n"},
		usd:   0.93, final: done("A sold-out order is paid back at once, and the customer is told."),
	}
	landingPage = scene{
		steps: []string{"Memory says: a flat €29 a month", "Writing site/index.md"},
		files: snapshot{"site/index.md": "# Sell tomorrow's bread today\n\nPre-orders for your bakery, for €29 a month. No commission.\n"},
		usd:   1.35, final: done("The page leads with the printed list, which bakers asked for most."),
	}
	sticker = scene{
		steps: []string{"Laying out a round sticker of 12 cm", "Writing site/sticker.md"},
		files: snapshot{"site/sticker.md": "# Order tonight. Pick it up warm.\n\n![The bakery's QR code](qr.svg)\n"},
		usd:   0.88, final: done("The sticker takes each bakery's own code."),
	}
	menusFail = scene{
		steps: []string{"Fetching three spreadsheets", "Two are read", "The third answers 403 Forbidden"},
		usd:   0.29, failure: "The third bakery's spreadsheet answered 403 Forbidden. They may have shared it since.",
	}
	menus = scene{
		steps: []string{"Fetching three spreadsheets", "All are read: 64 products", "Writing data/menus.csv"},
		files: snapshot{"data/menus.csv": "product,cents\nSourdough,520\nRye,480\nCardamom bun,310\n"},
		usd:   0.33, final: done("Imported 64 products from three bakeries."),
	}
	readyText = scene{
		steps: []string{
			"Reading the task and the company's rules", "Memory says: customers need no account, so the number comes with the order", "Reading api/checkout.ts",
			"Writing api/ready.ts", "$ npm test", "1 test fails: a text goes out at 04:40", "Holding texts until 07:00", "$ npm test", "All 196 tests pass",
		},
		files: snapshot{"api/ready.ts": "export const ready = (order: Order) =>\n  text(order.phone, \"Your bread is ready.\", { notBefore: \"07:00\" });\n"},
		usd:   1.46, slow: true, final: done("Customers get one text when their order is packed, and never before 07:00."),
	}
)
