package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/draws/directory"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

func (r queryResolver) Person(ctx context.Context, id string) (*directory.Person, error) {
	people, err := directory.Load(ctx, r.DB, []int64{parseRowID(id)})
	return people[parseRowID(id)], err
}

func (r queryResolver) People(ctx context.Context, search string, first int, after *string) (*directory.Page, error) {
	return r.Directory.List(ctx, search, pagination.Request{First: first, After: after})
}

func (r mutationResolver) CreatePerson(ctx context.Context, input model.CreatePersonInput) (*model.PersonPayload, error) {
	return newPersonPayload(r.Directory.Create(ctx, directory.Person{Name: input.Name, Email: input.Email, Phone: input.Phone},
		idempotency.Request{Key: input.IdempotencyKey, Input: input}))
}

func (r mutationResolver) UpdatePerson(ctx context.Context, input model.UpdatePersonInput) (*model.PersonPayload, error) {
	return newPersonPayload(r.Directory.Update(ctx, parseRowID(input.PersonID), func(person *directory.Person) {
		optional.Assign(&person.Name, input.Name)
		if input.Email.IsSet() {
			person.Email = input.Email.Value()
		}
		if input.Phone.IsSet() {
			person.Phone = input.Phone.Value()
		}
	}))
}

func (r mutationResolver) DeletePerson(ctx context.Context, input model.DeletePersonInput) (*model.DeletePersonPayload, error) {
	if err := r.Directory.Delete(ctx, parseRowID(input.PersonID)); err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.DeletePersonPayload{UserErrors: userErrors}, err
	}
	return &model.DeletePersonPayload{DeletedID: &input.PersonID}, nil
}

func newPersonPayload(person *directory.Person, err error) (*model.PersonPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.PersonPayload{Person: person, UserErrors: userErrors}, err
}
