package stream

// An episodeLog sums the rewards of each episode. A stream may look ahead, so an episode that has
// ended waits here until its last transition has been handed out.
type episodeLog struct {
	taken, given int     // the steps taken, and the transitions handed out
	count        int     // the episodes whose last transition has been handed out
	sum          float64 // of the present episode's rewards
	ended        []endedEpisode
	first        int // the first entry of ended that is still waiting
}

type endedEpisode struct {
	step int
	sum  float64
}

func (l *episodeLog) add(reward float64, ends bool) {
	l.taken++
	l.sum += reward
	if ends {
		l.ended, l.sum = append(l.ended, endedEpisode{l.taken, l.sum}), 0
	}
}

// CountEpisodes makes the stream follow its episodes. Call it first, and then EndedEpisode after each Next.
func (st *Stream) CountEpisodes() { st.episodes = new(episodeLog) }

// EndedEpisode reports whether the latest transition was the last of an episode, and if so the
// episode's undiscounted return.
func (st *Stream) EndedEpisode() (sum float64, ended bool) {
	l := st.episodes
	l.given++
	if l.first == len(l.ended) || l.ended[l.first].step > l.given {
		return 0, false
	}
	sum = l.ended[l.first].sum
	l.first, l.count = l.first+1, l.count+1
	if l.first > len(l.ended)/2 {
		l.ended, l.first = l.ended[:copy(l.ended, l.ended[l.first:])], 0
	}
	return sum, true
}
