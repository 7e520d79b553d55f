package intl_test

import "testing"

// The layer's data is moment-timezone's with the repeats taken out, so moment-timezone itself says what must be left.
func TestSlowEveryChangeOfTheClocksIsKept(t *testing.T) {
	const body = `
		let [changes, wrong] = [0, 0];
		for (const name of moment.tz.names()) {
			const { untils, offsets } = moment.tz.zone(name);
			const zone = new Intl.DateTimeFormat("en", { timeZone: name, timeZoneName: "longOffset", year: "numeric" });
			const secondsBehind = (time) => {
				const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(?:([+-])(\d+):(\d+)(?::(\d+))?)?/.exec(zone.format(time));
				return (sign === "-" ? 1 : -1) * (hours * 3600 + minutes * 60 + Number(seconds));
			};
			for (let i = 0; i + 1 < untils.length; i++, changes++) {
				if (secondsBehind(untils[i] - 1) !== Math.round(offsets[i] * 60) || secondsBehind(untils[i]) !== Math.round(offsets[i + 1] * 60)) wrong++;
			}
		}
		console.log(changes > 100000, wrong);`
	compare(t, inNode(t, withLayer(t, program(t, `import moment from "moment-timezone";`, body))), []string{"true 0"})
}
