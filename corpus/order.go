package corpus

import "container/heap"

// ordered is an item that says whether it comes before another.
type ordered[T any] interface{ before(T) bool }

// queue is a heap whose first item comes before all the others.
type queue[T ordered[T]] []T

func (q *queue[T]) push(item T) { heap.Push(q, item) }
func (q *queue[T]) pop() T      { return heap.Pop(q).(T) }

func (q queue[T]) Len() int           { return len(q) }
func (q queue[T]) Less(i, j int) bool { return q[i].before(q[j]) }
func (q queue[T]) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue[T]) Push(item any)     { *q = append(*q, item.(T)) }
func (q *queue[T]) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// insertBest puts an item into a sorted list. A list at its capacity loses its last item.
func insertBest[T ordered[T]](list []T, item T) []T {
	if len(list) < cap(list) {
		list = append(list, item)
	} else if !item.before(list[len(list)-1]) {
		return list
	}
	n := len(list) - 1
	for ; n > 0 && item.before(list[n-1]); n-- {
		list[n] = list[n-1]
	}
	list[n] = item
	return list
}
