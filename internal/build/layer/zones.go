package layer

import (
	"encoding/json"
	"fmt"
	"strings"
)

// zoneFile is moment-timezone's data, which spells out every change of the clocks until 2499.
const zoneFile = "node_modules/moment-timezone/data/packed/latest.json"

// shortestSharedEnding is the number of durations from which a reference to another row saves space.
const shortestSharedEnding = 3

// shrinkZones drops what repeats in zoneFile. guest/layer/intl/zone-database.ts describes the rows that it writes.
func shrinkZones(packed []byte) ([]byte, error) {
	var data struct {
		Zones []string `json:"zones"`
		Links []string `json:"links"`
	}
	if err := json.Unmarshal(packed, &data); err != nil {
		return nil, err
	}
	var earlier [][]string
	for i, row := range data.Zones {
		fields := strings.Split(row, "|")
		name, offsets, periods, durations := fields[0], fields[2], fields[3], strings.Fields(fields[4])
		for len(periods) > 2 && periods[len(periods)-1] == periods[len(periods)-3] {
			periods = periods[:len(periods)-1]
		}
		shared, reference := shortestSharedEnding-1, ""
		for index, other := range earlier {
			if length := commonEnding(durations, other); length > shared {
				shared, reference = length, fmt.Sprintf("|%d|%d", index, length)
			}
		}
		earlier = append(earlier, durations)
		if reference != "" {
			durations = durations[:len(durations)-shared]
		}
		data.Zones[i] = strings.Join([]string{name, offsets, periods, strings.Join(durations, " ")}, "|") + reference
	}
	return json.Marshal(data)
}

func commonEnding(a, b []string) (length int) {
	for length < min(len(a), len(b)) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}
	return length
}
