package graph

// MinIDPrefix is the shortest prefix of an id that finds an entity.
const MinIDPrefix = 8
